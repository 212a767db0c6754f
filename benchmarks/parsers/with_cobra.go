package main

import (
	"fmt"
	"os"

	"github.com/spf13/cobra"
)

func command(group *cobra.Command, use string, arguments int) *cobra.Command {
	work := func(*cobra.Command, []string) { fmt.Println("Done.") }
	made := &cobra.Command{Use: use, Short: "Does it", Args: cobra.ExactArgs(arguments), Run: work}
	group.AddCommand(made)
	return made
}

func main() {
	tix, dep := &cobra.Command{Use: "tix"}, &cobra.Command{Use: "dep", Short: "Links"}
	tix.PersistentFlags().String("config", "", "A file")
	tix.AddCommand(dep)
	list, view := command(tix, "list", 0).Flags(), command(tix, "view ID", 1)
	list.StringP("limit", "n", "", "How many; there is no --team")
	list.Bool("all", false, "All")
	command(dep, "add ID", 1)
	if os.Args[1] == "new" {
		list.String("state", "", "A state")
		list.String("status", "", "A state")
		list.MarkHidden("status")
		list.MarkHidden("all")
		view.Aliases = []string{"show"}
		view.Flags().Bool("comments", false, "With comments")
		command(dep, "rm ID", 1)
	} else {
		list.Bool("stale", false, "Stale ones")
		list.String("sort", "", "A key")
		command(dep, "remove ID", 1)
		command(tix, "sync", 0)
	}
	tix.SetArgs(os.Args[2:])
	if tix.Execute() != nil {
		os.Exit(1)
	}
}
