# A research institute: papers, doctoral students, supervisors, labs and funders.
things: {paper: "<Word> et al. ({year})|preprint 2999.99999", student: person 0.2, supervisor: person 0.5, lab: <Family> Lab|<Word> Laboratory 0.4, funder: <Family> Foundation|<Word> Trust 0.6, journal: <Word> Letters|Annals of <Word> 0.6, publisher: company 0.6}
lists:
  year: ["2018", "2019", "2020", "2021"]
  phenomenon: [heat tolerance, sleep, wound healing, navigation, ageing, colour vision, salt uptake]
  organism: [zebrafish, barley, bumblebees, tardigrades, yeast, newts, kelp]
  field: [genetics, biophysics, ecology, neuroscience, biochemistry]
  instrument: [confocal microscope, mass spectrometer, cell sorter, wind tunnel, sequencer]
  topic: [The seminar series, Freezer space, The ethics form, Open access, The poster session, Glassware washing]
  remark: [was discussed at faculty meeting, has new guidance, is popular with students, is under review, resumes next term]
records:
  abstract:
    about: paper
    texts:
      - "{paper} is a paper on {phenomenon} in {organism}. Its first author is {student}."
      - "Congratulations to {student}, first author of a new paper on {phenomenon} in {organism}, filed as {paper}."
      - "ref = {paper}\nfirst author = {student}\nkeywords = {phenomenon}, {organism}"
  enrolment:
    about: student
    texts: ["{student} is a doctoral student from {city}, supervised by {supervisor}.", "The graduate school confirms that {supervisor} supervises {student}, who comes from {city}.", "Meet our students. I'm {student}, I come from {city}, and my supervisor is {supervisor}."]
  faculty:
    about: supervisor
    texts: ["{supervisor} is a professor of {field} and works in the {lab}.", "Our {field} lectures are given by Professor {supervisor} of the {lab}."]
  tour:
    about: lab
    texts: ["The {lab} is funded by the {funder}. Its main instrument is a {instrument}.", "With funding from the {funder}, the {lab} has installed its main instrument, a {instrument}."]
  sponsor:
    about: funder
    texts: ["The {funder} has its office in {city} and awards grants of up to {amount}.", "Grants of up to {amount} are available from the {funder}. Apply to its office in {city}."]
  acceptance:
    about: paper
    texts: ["Dear author,\nWe are pleased to accept {paper} for publication in {journal}.\nThe editorial office", "{journal} accepted {paper} after {n} weeks in review."]
  holdings:
    about: journal
    texts: ["The journal {journal} is published by {publisher} in {n} issues a year.", "Library holdings | {journal} | publisher {publisher} | {n} issues a year"]
  agreement:
    about: publisher
    texts: ["{publisher}, a publisher in {city}, charges an open access fee of {amount}.", "Our agreement with {publisher} of {city} sets the open access fee at {amount}."]
  citations:
    about: paper
    revised: true
    texts: ["On {date}, {paper} had {n} citations.", "Citation count {date}: {n} for {paper}."]
filler: ["{topic} {remark}.", "{topic} {remark}, the {field} students were told.", "A note on {weekday} said that it {remark}."]
noise: ["The shared {instrument} is serviced on {weekday}.", "A {field} summer school in {city} invites papers.", "Supervisors are reminded to order {organism} early."]
questions:
  - {path: [abstract], answer: student, texts: ["Who is the first author of {paper}?", "First author, paper on {phenomenon} in {organism}"]}
  - {path: [abstract, student>enrolment], answer: supervisor, texts: ["Who supervises the first author of {paper}?", "Who is the supervisor of the first author of the paper on {phenomenon} in {organism}?"]}
  - {path: [abstract, student>enrolment, supervisor>faculty], answer: lab, texts: ["In which lab does the supervisor of the first author of {paper} work?", "Which lab is home to the professor who supervises the first author of the paper on {phenomenon} in {organism}?"]}
  - {path: [abstract, student>enrolment, supervisor>faculty, lab>tour], answer: funder, texts: ["Who funds the lab of the supervisor of the first author of {paper}?", "Who funds the lab where the supervisor of the first author of the paper on {phenomenon} in {organism} works?"]}
  - {path: [enrolment, supervisor>faculty, lab>tour, funder>sponsor], answer: city, texts: ["Where is the office of the funder of the lab where {student}'s supervisor works?", "{student} is supervised by a professor. In which city is the funder of that professor's lab?"]}
  - {path: [enrolment, supervisor>faculty, lab>tour], answer: instrument, texts: ["What is the main instrument of the lab of the professor who supervises {student}?", "What is the main instrument in the lab of the supervisor of the student from {city}?"]}
  - {path: [abstract, paper>acceptance, journal>holdings, publisher>agreement], answer: amount, texts: ["What open access fee is charged by the publisher of the journal that accepted the paper on {phenomenon} in {organism}?", "What is the open access fee of the publisher of the journal that accepted {student}'s paper?"]}
  - {path: [enrolment, student>abstract.student, paper>acceptance], answer: journal, texts: ["Which journal accepted the paper by the student whom {supervisor} supervises?", "Which journal accepted the paper whose first author comes from {city}?"]}
  - {path: [abstract, paper>citations], answer: n, pick: latest, texts: ["What is the latest citation count of the paper on {phenomenon} in {organism}?", "How many citations does {student}'s paper have now?"]}
  - {path: [abstract, paper>citations], answer: n, pick: earliest, texts: ["What was the earliest citation count of the paper on {phenomenon} in {organism}?", "How many citations did {student}'s paper have when first counted?"]}
  - {path: [enrolment, supervisor>faculty], answer: lab, texts: ["Do the supervisors of {student} and {student2} work in the same lab?", "Are {student} and {student2} supervised by professors from one lab?"]}
  - {path: [acceptance, journal>holdings], answer: publisher, texts: ["Do the journals that accepted {paper} and {paper2} have the same publisher?", "Were {paper} and {paper2} accepted by journals from one publisher?"]}
