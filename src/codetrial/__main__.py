from codetrial.cli.main import main

main()
