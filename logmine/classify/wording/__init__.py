"""Guess what a message means, by word weights learned from labelled examples. Start at `guess.py`.

Run `make weights` after a change to `message.py` or `terms.py`.
"""
