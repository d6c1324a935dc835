"""The recipe of the judges that turn a search's paths into probabilities and scores."""
