package capture

// formats are tried in order. Those that have no signature come last.
var formats = []format{}
