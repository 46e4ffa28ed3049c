"""Files as Moodle and Canvas write them. Their columns follow those sites' source."""

MOODLE_HEADING = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum grade","Grade can be changed",'
    '"Last modified (submission)","Last modified (grade)","Feedback comments"'
)
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Essay (71),Snake bot (72),Current Score
,,,,,Manual Posting,,
    Points Possible,,,,,10.00,20.00,(read only)
"Hill, Sam",3110,s1,sam@school.example,9B,7.00,,70.00
"Ng, Zoë",3111,s2,zng,9B,,,
"Student, Test",3199,,f00,9B,,,
"""


def moodle(*names, first_number=481222):
    """A name's address is made of its letters, and of any number that follows it."""
    lines = [f"\ufeff{MOODLE_HEADING}"]
    for number, name in enumerate(names, first_number):
        email = "".join(filter(str.isalnum, name)).lower() + "@school.example"
        full_name = name.rstrip("0123456789")
        lines.append(
            f'"Participant {number}","{full_name}",{email},"No submission -  - ",,50.00,Yes,-,-,'
        )
    return "\n".join(lines) + "\n"
