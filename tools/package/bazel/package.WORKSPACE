workspace(name = "rules_dcc")
