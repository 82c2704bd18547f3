"""Where the other packages meet: command line, web server, workers and drawing."""
