SELECT share, problems FROM pass_at_k WHERE name = ? AND level = ? AND k = 1
