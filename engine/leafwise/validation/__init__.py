"""Training, and measuring how well the result predicts unseen compounds."""
