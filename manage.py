#!/usr/bin/env python
import sys

from eyeweb.startup import manage

if __name__ == "__main__":
    manage(sys.argv[1:])
