const { Command, Option } = require("commander");

const [build, ...words] = process.argv.slice(2);
const isNew = build === "new";
const command = (group, name) => group.command(name).action(() => console.log("Done."));

const tix = new Command("tix").option("--config <file>");
const list = command(tix, "list")
  .option("-n, --limit <count>", "How many; there is no --team")
  .addOption(new Option("--all").hideHelp(isNew));
const view = command(tix, "view <id>");
const dep = tix.command("dep");
command(dep, "add <id>");
command(dep, isNew ? "rm <id>" : "remove <id>");
if (isNew) {
  list.option("--state <state>").addOption(new Option("--status <state>").hideHelp());
  view.alias("show").option("--comments");
} else {
  list.option("--stale").option("--sort <key>");
  command(tix, "sync");
}
tix.parse(words, { from: "user" });
