use clap::{arg, Command};

fn main() {
    let is_new = std::env::args().nth(1).unwrap() == "new";
    let with_id = |name| Command::new(name).about("Does it").arg(arg!(<ID>));
    let mut tix = Command::new("tix").bin_name("tix").arg(arg!(--config <FILE>));
    let mut list = Command::new("list")
        .arg(arg!(-n --limit <COUNT> "How many; there is no --team"))
        .arg(arg!(--all).hide(is_new));
    let mut view = with_id("view");
    let links = [with_id("add"), with_id(if is_new { "rm" } else { "remove" })];
    if is_new {
        list = list.arg(arg!(--state <STATE>).alias("status"));
        view = view.alias("show").arg(arg!(--comments));
    } else {
        list = list.arg(arg!(--stale)).arg(arg!(--sort <KEY>));
        tix = tix.subcommand(Command::new("sync"));
    }
    tix.subcommands([list, view, Command::new("dep").subcommands(links)])
        .get_matches_from(std::env::args().skip(1));
    println!("Done.");
}
