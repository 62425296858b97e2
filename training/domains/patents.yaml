# A patent office: applications, prior art, examiners, art units and assignees.
things: {application: "19/999,999|PCT/^^2099/999999", reference: "US 9,999,999 B2|EP 9 999 999 A1|特開2099-999999 0.3", examiner: person 0.7, mailbox: address, unit: AU 9999 0.7, assignee: company 0.6, inventor: person 0.2}
roles: {supervisor: examiner}
lists:
  device: [peristaltic pump, folding hinge, battery separator, seed drill, optical coupler, wound dressing, heat exchanger]
  feature: [self-cleaning // cleans itself, low-noise // runs quietly, biodegradable // rots away, tool-free // needs no tools, frost-resistant // survives freezing, modular // comes in sections]
  teaching: [a ribbed membrane, a magnetic latch, a helical channel, a ceramic coating, a split bearing]
  field: [fluid handling, polymers, farm machinery, photonics, medical devices]
  entity: [micro entity, small entity, large entity]
  stage: [non-final rejection, final rejection, response filed, interview held, notice of allowance]
  item: [The abstract, Figure 3, The dependent claim, The sequence listing, The priority claim, The oath]
  defect: [lacks antecedent basis, is accepted as filed, is objected to for informalities, adds no new matter, must be resubmitted]
records:
  action:
    about: application
    texts:
      - "Claims 1-{n} of application {application}, for a {feature} {device} invented by {inventor}, are rejected as obvious over {reference}. /{examiner}/, Examiner."
      - "(21) Appl. No.: {application}\n(54) {feature} {device}\n(72) Inventor: {inventor}\n(56) Prior art: {reference}\nExaminer: {examiner}"
      - "fyi {examiner} cited {reference} against {inventor}'s {feature} {device}, that's {application}, not {other_application}"
  art:
    about: reference
    texts: ["Assigned to {assignee}, {reference} discloses {teaching}.", "pub={reference} assignee=\"{assignee}\" discloses=\"{teaching}\"", "Search note: {teaching} is shown in {reference} ({assignee}); {other_reference} is only background."]
  owner:
    about: assignee
    texts: ["{assignee}, of {city}, pays fees as a {entity}.", "Assignee: {assignee}\nCorrespondence: {city}\nFee status: {entity}"]
  directory:
    about: examiner
    texts: ["{examiner} <{mailbox}>, {unit}", "Inquiries for examiner {examiner} of {unit} go to {mailbox}."]
  hours:
    about: mailbox
    texts: ["From: {mailbox}\nSubject: Automatic reply\nI hold applicant interviews on {weekday} only.", "booking calendar {mailbox}: interview slots open every {weekday}"]
  artunit:
    about: unit
    texts: ["{supervisor} supervises {unit}, which examines {field} and has a backlog of {n} months.", "| {unit} | {field} | SPE {supervisor} | backlog {n} months |"]
  declaration:
    about: inventor
    texts: ["I, {inventor}, residing in {city}, believe I am the original inventor.", "Inventor data sheet\nResidence: {city}\nLegal name: {inventor}"]
  maintenance:
    about: reference
    revised: true
    texts: ["{date} FEE {reference} renewal paid {amount}", "A renewal fee of {amount} was received for {reference} on {date}."]
  wrapper:
    about: application
    revised: true
    texts: ["{date} | {application} | {stage}", "Status of {application} on {date}: {stage}."]
filler: ["{item} {defect}.", "On reconsideration, it {defect}.", "{item}, as amended on {weekday}, {defect}."]
noise: ["Prior art search will be offline on {weekday}.", "{other_examiner} teaches a class on {field} for new examiners.", "The {city} inventors' fair features a {device}."]
questions:
  - {path: [action], answer: reference, texts: ["What prior art was cited against {application}?", "Reference cited against the {device} that {feature}?"]}
  - {path: [action, inventor>declaration], answer: city, texts: ["Where does the inventor named in {application} live?", "Where does the inventor of the {device} that {feature} reside?"]}
  - {path: [action, reference>art, assignee>owner], answer: city, texts: ["Where is the owner of the patent cited against {application} located?", "In which city is the assignee of the prior art cited against the {device} that {feature}?"]}
  - {path: [action, examiner>directory, mailbox>hours], answer: weekday, texts: ["On which day does the examiner of {application} hold interviews?", "When can I get an interview with whoever examines the {device} that {feature}?"]}
  - {path: [action, examiner>directory, unit>artunit], answer: supervisor, texts: ["Who supervises the art unit of the examiner handling the {device} that {feature}?", "{application}: examiner's unit supervisor?"]}
  - {path: [action, examiner>directory, unit>artunit, supervisor>directory], answer: mailbox, texts: ["What is the email address of the head of the unit whose examiner has {application}?", "How do I write to the supervisor of the unit of the examiner on {inventor}'s application?"]}
  - {path: [declaration, inventor>action.inventor, reference>art, assignee>owner], answer: entity, texts: ["What is the fee status of the owner of the art cited against the inventor who lives in {city}?", "An inventor from {city} was refused over a patent. What size of entity holds that patent?"]}
  - {path: [art, reference>action.reference, examiner>directory], answer: unit, texts: ["Which art unit is the examiner in who cited {assignee}'s patent on {teaching}?", "The {assignee} patent showing {teaching} was cited against an application. What is that examiner's unit?"]}
  - {path: [action, reference>maintenance], answer: amount, pick: latest, texts: ["How much was the latest renewal fee on the patent cited against {application}?", "What was last paid to renew the art cited against the {device} that {feature}?"]}
  - {path: [action, application>wrapper], answer: stage, pick: latest, texts: ["What is the current status of the application for the {device} that {feature}?", "Latest event in {inventor}'s application?"]}
  - {path: [action, reference>art], answer: assignee, texts: ["Does one company own the art cited against both {application} and {application2}?", "Were {inventor} and {inventor2} refused over patents with the same assignee?"]}
  - {path: [action, examiner>directory, unit>artunit], answer: n, texts: ["Whose art unit has the longer backlog, the examiner of {application} or of {application2}?", "Compare the backlogs in the units of the examiners on {application} and {application2}."]}
