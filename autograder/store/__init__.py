"""The output directory: transactions, earlier versions of uploads, and the stored scoring."""
