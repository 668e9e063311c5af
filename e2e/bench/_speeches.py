"""What the voice benchmark says. A model wrote both texts."""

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
