import config from "../playwright.config";

const launch = config.use?.launchOptions;
// Coloured fringes on text would use up the 256 colours that a picture is reduced to.
const launchOptions = { ...launch, args: [...(launch?.args ?? []), "--disable-lcd-text"] };

export default { ...config, testDir: ".", outputDir: "../../test-results", use: { ...config.use, launchOptions } };
