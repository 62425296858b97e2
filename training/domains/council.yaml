# A borough council: motions, committees, councillors, wards and officers.
things: {motion: Motion 99/999|NoM 999-^ 0.7, councillor: person 0.5, committee: <Word> Committee|<Family> Panel 0.6, officer: person 0.5, service: <Word> Directorate 0.7, ward: <Word> North|<Word> Green|St <Family> 0.4, firm: company 0.5}
roles: {mover: councillor, seconder: councillor, chair: councillor, clerk: officer, director: officer, rescinded: motion}
lists:
  cause: [resurface the footways // mend pavements, extend library hours // keep libraries open later, install CCTV // put up cameras, create allotments // provide vegetable plots, restore the lido // repair the outdoor pool, introduce permit parking // restrict parking]
  place: [by the canal // near the waterway, in the old town // in the historic centre, behind the station // near the railway, on the eastern estates // in the east]
  calling: [midwife, surveyor, bus driver, pharmacist, teacher]
  party: [Ratepayers, Civic Alliance, Independents, Borough First]
  topic: [The webcast, The register of interests, Public question time, The forward plan, The members' allowance scheme]
  remark: [was noted without debate, stands deferred, is out to consultation, was queried from the gallery, returns next cycle]
records:
  minute:
    about: motion
    texts:
      - "It was moved by Cllr {mover}, seconded by Cllr {seconder}, that the Council {cause} {place}. Cllr {other_councillor} spoke against. RESOLVED that {motion} stand referred to {committee} and that {rescinded} be rescinded."
      - "{committee} will take up {motion}, a call to {cause} {place}, which replaces {rescinded}. Backed by {seconder}, it stands in the name of {mover}. It is separate from {other_motion}."
      - "Item: {motion} (revokes {rescinded})\nTo {cause} {place}\nMoved: {mover}\nSeconded: {seconder}\nApologies: {other_councillor}\nReferred: {committee}"
  member:
    about: councillor
    texts: ["A former {calling}, {councillor} took {ward} for the {party}, having previously stood in {other_ward}.", "{ward} has returned {councillor} ({party}), a {calling}, who defeated a challenger backed by {other_councillor}."]
  constitution:
    about: committee
    texts: ["{committee} sits each {weekday} under {chair}, who succeeds {other_councillor}. Its papers are kept by {clerk}.", "Annual Council appointed {chair} to preside over {committee}, clerked by {clerk}. Unlike {other_committee}, it sits on {weekday}."]
  appointment:
    about: officer
    texts: ["Staff bulletin: {officer} transfers from {other_service} to {service}, on extension {n}.", "From: Human Resources\nCc: {other_officer}\n\nPlease note that {officer} (ext. {n}) is now on the establishment of {service}."]
  structure:
    about: service
    texts: ["{service} answers to {director} and has {amount} to spend this year. Its works are let to {firm}, no longer to {other_firm}.", "Cabinet voted {amount} to {service}. Its head, {director}, confirmed {firm} as term contractor; {other_firm} came second."]
  tender:
    about: firm
    texts: ["{firm}, registered in {city}, is not connected with {other_firm}.", "Due diligence found the registered office of {firm} in {city} and nothing of concern."]
  roll:
    about: ward
    revised: true
    texts: ["The register published on {date} lists {amount} electors in {ward}.", "Canvass return, {date}: {ward}, which borders {other_ward}, has {amount} on the roll."]
  letter: {about: motion, times: [0, 2], texts: ["Sir, {motion} is a waste of our rates, just as {other_motion} was. A resident", "The appendix to {motion} was printed upside down. {other_officer} apologises."]}
filler: ["{topic} {remark}.", "Members heard on {weekday} that it {remark}.", "{topic} {remark}, the chair ruled."]
noise: ["Cllr {other_councillor} holds a surgery on {weekday}.", "A petition to {cause} had too few voters' signatures.", "The mayor received a delegation from {city}."]
questions:
  - {path: [minute], answer: mover, texts: ["Who proposed {motion}?", "Whose idea was it to {cause} {place}?"]}
  - {path: [minute, seconder>member], answer: party, texts: ["Which political group does the seconder of {motion} belong to?", "What are the politics of the member who seconded the plan to {cause} {place}?"]}
  - {path: [minute, committee>constitution, chair>member], answer: ward, texts: ["Which area is represented by the person who chairs the body considering {motion}?", "Name the seat of the chair of the body examining the plan to {cause} {place}."]}
  - {path: [minute, committee>constitution, clerk>appointment, service>structure], answer: director, texts: ["Who runs the department employing the secretary of the body that {motion} went to?", "The plan to {cause} {place} went to a committee. Who is in charge of its secretary's department?"]}
  - {path: [constitution, clerk>appointment, service>structure, firm>tender], answer: city, texts: ["Where is the builder used by the department of the secretary to {committee} based?", "The body chaired by {chair} has a secretary. Where is the supplier to that person's department based?"]}
  - {path: [minute, rescinded>minute, mover>member], answer: calling, texts: ["What is the profession of the member who proposed the decision overturned by {motion}?", "The plan to {cause} {place} cancelled an older one. What did that one's proposer do for a living?"]}
  - {path: [minute, rescinded>minute, committee>constitution, clerk>appointment], answer: n, texts: ["What number do I dial for the secretary of the body that handled the decision cancelled by {motion}?", "{motion} > repealed motion > committee clerk's phone?"]}
  - {path: [member, councillor>minute.mover, committee>constitution], answer: weekday, texts: ["When does the body meet that is considering the proposal from the {calling} representing {ward}?", "On what day does the committee meet that received {councillor}'s proposal?"]}
  - {path: [minute, mover>member, ward>roll], answer: amount, pick: latest, texts: ["How many voters are there now in the seat of the proposer of {motion}?", "What is the latest electorate of the area whose member proposed to {cause} {place}?"]}
  - {path: [constitution, chair>member, ward>roll], answer: amount, pick: earliest, texts: ["What is the oldest voter count for the seat of the chair of {committee}?", "How many voters were first recorded in the area represented by whoever leads {committee}?"]}
  - {path: [minute, mover>member], answer: party, texts: ["Are the proposers of {motion} and {motion2} in the same political group?", "Did {motion} and {motion2} come from members of one party?"]}
  - {path: [constitution, clerk>appointment, service>structure], answer: amount, texts: ["Whose secretary works in the better-funded department, {committee} or {committee2}?", "Compare the budgets of the departments of the clerks to {committee} and {committee2}."]}
