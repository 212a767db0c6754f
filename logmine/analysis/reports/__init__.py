"""The figures of one tool or of all, and the calls behind them."""
