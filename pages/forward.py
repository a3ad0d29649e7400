from thetalab.host import live

live.show("forward")
