SELECT DISTINCT kind, subcommand, token FROM chosen_runs WHERE is_lead;
