"""What a host watches: the ids on log lines, and the counts behind the metrics. Any layer but the rules may use it."""
