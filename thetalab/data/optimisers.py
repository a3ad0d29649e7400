OPTIMISERS: dict = {}
