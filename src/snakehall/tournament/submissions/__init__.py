"""Finding each pupil's brain in what a class has handed in.

`download` lists the files of a zip or a folder, and `layouts` says whose each is. `unpacking`
copies one pupil's files into a temporary folder under their own names, and `choosing` picks the
brain among them. `reading` puts those steps together. The download itself is only ever read.
"""
