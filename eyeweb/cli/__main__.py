from eyeweb.cli import main

main()
