# A contract research organisation: clinical trial sites, participants, samples and adverse events.
things: {event: "SAE-9999-999|AE99999^", subject: "999-9999|PT^^999 0.1", sample: "BX99999999|s%%%%%%", site: "<Word> Infirmary|St <Word> Clinic 0.75", doctor: person 0.5, lot: "^99^999 0.6", vendor: company 0.6, lab: "<Word> Bioanalytics|<Family> Labs 0.8"}
roles: {investigator: doctor, assessor: doctor, bottler: vendor, packer: vendor}
lists:
  reaction: [syncope // fainting, urticaria // hives, epistaxis // a nosebleed, pyrexia // a fever, dyspnoea // breathlessness, emesis // vomiting]
  visit: [first dose // the initial dose, week 4 // the fourth week, week 12 // the twelfth week, washout // the drug-free period]
  outcome: [resolved // got better, ongoing // is still unwell, admitted // went into hospital]
  matrix: [plasma, serum, urine, saliva]
  specialty: [nephrology, cardiology, rheumatology, dermatology, endocrinology]
  topic: [Source data verification, The delegation log, Re-consent, Freezer mapping, Drug accountability]
  state: [is behind schedule, was queried by the sponsor, follows the amended protocol, had no findings, awaits the ethics committee]
records:
  report:
    about: event
    texts:
      - "Subject {subject} developed {reaction} at {visit} (outcome: {outcome}). Specimen {sample} drawn. Causality assessed by {assessor}. Filed as {event}; not a duplicate of {other_event}."
      - "AEID={event} USUBJID={subject} AETERM={reaction} VISIT={visit} AEOUT={outcome} SPEC={sample} CAUSALITY_BY={assessor}"
      - "From: {assessor}\nCc: {other_doctor}\nSubject: {event}\n\nI judge the {reaction} in {subject} at {visit} possibly related. Status: {outcome}. The tube is {sample}; ignore {other_sample}, mislabelled."
  enrolment:
    about: subject
    texts: ["{site} randomised {subject} on {date} and dispensed from lot {lot}. Previously screened at {other_site}.", "Participant: {subject}\nCentre: {site}\nIMP batch: {lot} (replaces {other_lot})"]
  initiation:
    about: site
    texts: ["{investigator} is PI at {site}, {city}, succeeding {other_doctor}.", "SIV done | {site} | {city} | PI {investigator} | referrals from {other_site}"]
  cv:
    about: doctor
    texts: ["A consultant in {specialty}, {doctor} has run {n} studies and trained under {other_doctor}.", "CV on file: {doctor}\nDiscipline: {specialty}\nPrior studies: {n}"]
  release:
    about: lot
    texts: ["QP release of {lot}: filled by {bottler}, labelled and packed by {packer}. Unlike {other_lot}, no deviations.", "{packer} boxed {lot} after fill-finish at {bottler}. {other_vendor} was not used."]
  qualification:
    about: vendor
    texts: ["The GMP audit of {vendor} at its {city} plant raised {n} observations.", "Vendor: {vendor}\nFacility: {city}\nObservations: {n}\nBackup: {other_vendor}"]
  custody:
    about: sample
    texts: ["{date} RECEIVED {sample} ({matrix}) at {lab}, same shipper as {other_sample}", "{other_lab} had no capacity, so the {matrix} aliquot {sample} went to {lab} on {date}."]
  proficiency:
    about: lab
    revised: true
    texts: ["Ring test of {date}: {lab} scored {n}.", "EQA | {lab} | {date} | {n} points"]
  query: {about: subject, times: [0, 2], texts: ["Data query: the diary of {subject} lacks a page.", "Travel costs repaid to {subject}, who shared a taxi with {other_subject}."]}
filler: ["{topic} {state}.", "The monitor noted on {weekday} that it {state}.", "{topic} {state} at {n} centres."]
noise: ["The brochure lists {reaction} as an expected side effect around {visit}.", "{other_doctor} will miss the lead investigators' meeting in {city}.", "Do not send {matrix} samples to the laboratory on a {weekday}."]
questions:
  - {path: [report], answer: subject, texts: ["Which patient does {event} concern?", "{event} patient no."]}
  - {path: [report, assessor>cv], answer: specialty, texts: ["What is the field of the doctor who decided whether the drug caused {event}?", "A patient had {reaction} at {visit} and {outcome}. What is the field of the doctor who judged the cause?"]}
  - {path: [report, subject>enrolment, site>initiation], answer: city, texts: ["In which town is the hospital that recruited the patient in {event}?", "Where is the hospital that recruited the patient who had {reaction} at {visit} and {outcome}?"]}
  - {path: [report, subject>enrolment, site>initiation, investigator>cv], answer: specialty, texts: ["What does the lead doctor at the hospital that recruited the patient in {event} specialise in?", "Someone had {reaction} at {visit} and {outcome}. What is the field of the doctor leading the trial at their hospital?"]}
  - {path: [report, subject>enrolment, lot>release, bottler>qualification], answer: city, texts: ["Where is the factory that filled the medicine given to the patient in {event}?", "Where is the firm based that filled the vials for the patient who had {reaction} at {visit} and {outcome}?"]}
  - {path: [enrolment, lot>release, packer>qualification], answer: n, texts: ["How many audit findings has the company that packaged the medicine given to {subject}?", "Audit findings at the packager of the drug that {subject} received?"]}
  - {path: [custody, sample>report.sample, subject>enrolment, site>initiation], answer: investigator, texts: ["Who leads the trial at the hospital of the patient whose {matrix} reached {lab} on {date}?", "{lab} got a {matrix} sample on {date}. Who is the lead doctor where its donor was recruited?"]}
  - {path: [report, subject>enrolment, lot>release], answer: packer, texts: ["Did one company package the medicine for the patients in both {event} and {event2}?", "Who packaged the drug taken by the patient in {event}, and who that in {event2}?"]}
  - {path: [report, sample>custody], answer: lab, texts: ["Were the samples for {event} and {event2} analysed in the same place?", "Which laboratories got the samples taken after {event} and {event2}?"]}
  - {path: [report, sample>custody, lab>proficiency], answer: n, pick: latest, texts: ["What is the newest quality result of the laboratory that got the sample for {event}?", "A patient had {reaction} at {visit} and {outcome}. How did the lab holding the sample do in its last quality check?"]}
  - {path: [custody, lab>proficiency], answer: n, pick: earliest, texts: ["How did the laboratory holding {sample} do in its first quality check?", "Oldest quality result for the lab that has {sample}?"]}
