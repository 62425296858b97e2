# An underground gold and copper mine: core samples, drill holes, rigs, contractors and assay labs.
things: {sample: ^^999999|S99-99999, hole: ^^DD9999|UG-99-999^ 0.15, rig: DR99^|rig-999 0.4, contractor: <Family> Drilling|<Word> Coring Pty 0.6, lab: company 0.8, geo: person 0.7, login: ~~~~~99, zone: <Word> Lode|<Word> Deeps 0.7}
roles: {super: geo}
lists:
  rock: [basalt, black shale, dolerite, banded ironstone // iron formation, porphyry, breccia // broken-up rock]
  mineral: [visible gold // specks of gold, chalcopyrite // copper sulphide, pyrrhotite, arsenopyrite, galena // lead ore]
  texture: [sheared, bleached, quartz-veined // veiny, vuggy // pitted]
  method: [fire assay, aqua regia digest, screen fire, photon assay]
  item: [Ventilation on the decline, The paste plant, Core tray stock, Dewatering, Ground support, The assay backlog]
  status: [held up night shift, is back within limits, goes to the weekly plan, was raised at pre-start, is over budget]
records:
  corelog:
    about: sample
    texts:
      - "sample={sample} hole={hole} lith={rock} alt={texture} min={mineral} lab={lab}"
      - "Half core from {hole}: {texture} {rock} carrying {mineral}. Bagged as {sample} and sent to {lab}."
      - "To {lab}: please rush {sample}, {rock}, {texture}, with {mineral}. It is out of {hole}. The blank {other_sample} can wait."
  collar:
    about: hole
    texts: ["COLLAR {hole}\nTarget: {zone}\nRig: {rig}\nEOH: {amount} ft\nEntered by: {login}", "{rig} finished {hole} at {amount} ft, into {zone}. [entered by {login}]", "{date} {login} entered hole {hole}, target {zone}, rig {rig}, depth {amount} ft, twin of {other_hole}"]
  plant:
    about: rig
    texts: ["Diamond drill {rig} is owned and crewed by {contractor}.", "{contractor} mobilised {rig} to site on {date}, while {other_rig} was down."]
  contract:
    about: contractor
    texts: ["Schedule of rates: {contractor}, of {city}, charge {amount} a shift on standby.", "Contractor: {contractor}\nYard: {city}\nStandby rate: {amount}"]
  laboratory:
    about: lab
    texts: ["{lab} run our pulps by {method} and report in {n} days.", "| {method} | {lab} | turnaround {n} days |"]
  user:
    about: login
    texts: ["Drillhole database account {login} belongs to {geo}.", "From: it@mine.example\nTo: {geo}\n\nYour user name is {login}."]
  roster:
    about: geo
    texts: ["{geo}, geology, flies in from {city} each {weekday}.", "FIFO roster: {city} charter, {weekday}, seat for {geo}."]
  orebody:
    about: zone
    texts: ["{zone} is mined from level {n}. The geologist in charge is {super}.", "{super} looks after {zone} (level {n}), along strike from {other_zone}."]
  survey:
    about: hole
    revised: true
    texts: ["Gyro survey {date}: {hole} dips {n} degrees.", "{date},{hole},downhole survey,dip {n}"]
filler: ["{item} {status}.", "{weekday} handover: it {status}.", "{item} {status}, per the shift boss."]
noise: ["Firing at end of shift {weekday}; tag out of {other_zone}.", "A piece of {rock} with {mineral} is on show in the crib room.", "Trays from {other_hole} need restacking. {item} {status}."]
questions:
  - {path: [corelog], answer: lab, texts: ["Which lab was {sample} sent to?", "{sample} lab"]}
  - {path: [corelog, lab>laboratory], answer: method, texts: ["What method is used by the lab that got the {texture} {rock} with {mineral}?", "How does the lab handling {sample} analyse our material?"]}
  - {path: [corelog, hole>collar, rig>plant], answer: contractor, texts: ["Whose rig drilled the hole that gave the {texture} {rock} with {mineral}?", "Which firm owns the rig that drilled the hole {sample} came from?"]}
  - {path: [corelog, hole>collar, rig>plant, contractor>contract], answer: amount, texts: ["What is the standby rate of the firm whose rig drilled the hole behind {sample}?", "We cut {texture} {rock} showing {mineral}. What does the owner of the rig that drilled it charge for standing by?"]}
  - {path: [corelog, hole>collar, login>user, geo>roster], answer: city, texts: ["Where does the person who entered the hole for sample {sample} fly in from?", "From which town does the geologist travel who entered the hole with {mineral} in {texture} {rock}?"]}
  - {path: [collar, zone>orebody, super>roster], answer: weekday, texts: ["On what day does the geologist in charge of the orebody targeted by {hole} arrive?", "fly-in day of geologist responsible for target of {hole}"]}
  - {path: [collar, hole>corelog.hole, lab>laboratory], answer: n, texts: ["How many days does the lab that received the core from {hole} take?", "What is the turnaround at the lab testing the sample out of {hole}?"]}
  - {path: [corelog, hole>survey], answer: n, pick: latest, texts: ["What dip did the most recent survey give for the hole that {sample} came from?", "What is the latest dip of the hole that hit {texture} {rock} with {mineral}?"]}
  - {path: [corelog, hole>survey], answer: n, pick: earliest, texts: ["At its first survey, how steep was the hole with {mineral} in {texture} {rock}?", "earliest dip, hole of {sample}"]}
  - {path: [corelog, hole>collar], answer: amount, texts: ["Which came from the deeper hole, {sample} or {sample2}?", "Compare the final depths of the holes behind {sample} and {sample2}."]}
  - {path: [collar, rig>plant, contractor>contract], answer: city, texts: ["Are the firms that drilled {hole} and {hole2} from the same town?", "Do the owners of the rigs on {hole} and {hole2} have yards in one town?"]}
