"""What the voice benchmark says. A model wrote these texts."""

SCRIPT = (
    "Good morning, and thank you for joining our quarterly review.",
    "Last spring we promised to cut the time it takes to ship a release in half.",
    "Today I want to show you how far we have come, and what is still in the way.",
    "In March a release took 14 days, and needed sign-off from 6 different teams.",
    "Priya moved the build to Kubernetes, and that alone saved us nearly a week.",
    "Then we threw away the tests that nobody trusted, and wrote better ones.",
    "Customers noticed, because support tickets fell by 40% over the summer.",
    "There is one thing that we got wrong, and I would like to be honest about it.",
    "We made the dashboard faster, but we also made it much harder to understand.",
    "So the next quarter is about making it simple, and I need your help with that.",
)
UNRELATED = (
    "Could you put the kettle on while I look for the car keys?",
    "The weather should be dry on Saturday, so we might take the children to the beach.",
    "I think that the plumber said he would come some time in the afternoon.",
    "My sister has a new dog, and it has already eaten two of her shoes.",
    "We have to buy milk, bread and a birthday present for your mother.",
    "Thank you for calling, but I am in the middle of something and will ring you back.",
)

# No setting of the recogniser was chosen on these two. Keep it so.
FRESH_SCRIPT = (
    "Every autumn, millions of small birds leave Europe and fly south across the desert.",
    "Some of them weigh less than a letter, yet they travel 3,000 miles without a map.",
    "For centuries nobody knew where they went, and people invented strange explanations.",
    "One popular theory held that swallows spent the winter asleep under ponds.",
    "The truth emerged when a stork reached Germany with an African spear in its neck.",
    "Modern trackers are so light that a cuckoo can carry one for several years.",
    "They reveal that each bird follows its own route, and returns to the same tree.",
    "Researchers now believe that they can sense the magnetic field of the earth.",
    "Sadly, the marshes where they rest are being drained for farms and houses.",
    "In the next lecture we will ask what can be done to protect them.",
)
FRESH_UNRELATED = (
    "Hang on a second, somebody is knocking and I had better see who it is.",
    "No, the blue folder is on the shelf next to the printer, where it always is.",
    "They said that the delivery would arrive between nine and twelve.",
    "If you are going to the shops, we have run out of coffee and washing powder.",
    "I cannot believe that they lost again after leading for most of the match.",
    "Tell your brother that dinner is nearly ready and he should lay the table.",
)
