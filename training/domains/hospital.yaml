# Referrals and lab samples.
staffed: true
things: {referral: code, patient: person, sample: code, run: code 0.3, lab: company 0.7, consultant: person 0.7, secretary: person}
lists:
  symptom: [chest pain, weight loss, night sweats, dizziness, a persistent cough, swollen joints, fatigue]
  assay: [ferritin, thyroid function, troponin, liver enzymes, vitamin D, HbA1c]
  finding: [normal, raised, low, borderline, inconclusive]
  specialty: [cardiology, haematology, endocrinology, rheumatology, nephrology]
records:
  letter:
    about: referral
    texts: ["{referral}: {patient}, c/o {symptom}, to {consultant}", "Dear {consultant}, I would be grateful if you could see {patient}, who has had {symptom} for {n} weeks. Our reference is {referral}.", "{colleague} triaged {referral} on {date}. Given the {symptom}, {patient} goes on the list of consultant {consultant}."]
  draw:
    about: patient
    texts: ["Phleb {date}: {patient}, {assay}, {sample}", "{patient} attended fasting on {date}. {colleague} filled one tube for {assay} and labelled it {sample}.", "It took three tries to find a vein on {date}, and {patient} felt faint afterwards. The {assay} specimen ({sample}) is in the fridge."]
  loading:
    about: sample
    texts: ["{sample} > rack {n} > {run}", "Specimen {sample} was spun down and included in batch {run}.", "{colleague} held {run} open for a late arrival, {sample}, which just made it."]
  result:
    about: sample
    revised: true
    texts: ["{date} {sample}: {finding}", "Report issued {date}. The value for {sample} is {finding}.", "{colleague} read {sample} on {date} and signed it out as {finding}."]
  batch:
    about: run
    texts: ["{run} done {date}, {lab}", "{lab} processed batch {run} on {date}, with controls in range.", "Invoice from {lab}: {amount} for analytical work on {date} (see {run})."]
  provider:
    about: lab
    texts: ["{lab}, {city}. Accredited.", "Our courier drives to {city} each {weekday} to drop off at {lab}.", "{colleague} inspected the {city} premises of {lab} on {date}."]
  directory:
    about: consultant
    texts: ["{consultant} - {specialty} - sec. {secretary}", "{consultant} has joined us as consultant in {specialty}. {secretary} keeps the diary.", "{secretary} types the {specialty} clinic letters for {consultant}."]
  hours:
    about: secretary
    texts: ["{secretary} x{n}", "To reach {secretary}, dial extension {n}.", "After the office move on {date}, {secretary} is on extension {n}."]
  waiting: {about: referral, times: [0, 2], texts: ["Referral {referral} has been waiting {n} days.", "{referral}: second copy received from the family doctor and shredded.", "Funding for tests under {referral} confirmed by {colleague}.", "Text reminder sent for {referral}, {date}."]}
  reception: {about: patient, times: [1, 3], texts: ["{patient} asked whether blood results can be given by phone. Policy explained.", "Hospital transport booked for {patient} on {date}.", "{patient} would like a sick note from any doctor who is free.", "{colleague} updated the next of kin for {patient}."]}
  storage: {about: sample, times: [0, 2], texts: ["Label for blood sample {sample} reprinted {date}.", "What is left of {sample} will be kept for {n} days after testing.", "{sample}: research consent form scanned by {colleague}."]}
  supplies: {about: run, times: [0, 2], texts: ["{run} used {n} pipette tips.", "Lab worksheet for {run} scanned on {date}.", "{colleague} asks which cost centre the tests in {run} belong to."]}
  circular: {about: lab, times: [0, 2], texts: ["{lab} has a new price list for blood tests from {date}.", "{lab} sent {n} spare cool boxes.", "The results portal of {lab} is down on {weekday}."]}
  rota: {about: consultant, times: [1, 3], texts: ["{consultant} teaches the junior doctors on {weekday}.", "{consultant} claimed {amount} in conference costs.", "{consultant} has swapped a night on call with {colleague}.", "The phone in the room used by {consultant} has been repaired."]}
questions:
  - {path: [letter], answer: symptom, texts: ["Why was {patient} referred?", "reason for {referral}"]}
  - {path: [directory], answer: specialty, texts: ["What kind of doctor is {consultant}?", "{consultant}'s field"]}
  - {path: [letter, directory], answer: specialty, texts: ["What kind of doctor is {patient} seeing?", "Which department does {referral} go to?"]}
  - {path: [letter, directory], answer: secretary, texts: ["Who does the admin for {patient}'s doctor?", "{referral} doctor's assistant"]}
  - {path: [letter, draw], answer: assay, texts: ["Which blood test was done for {referral}?", "What was the {referral} patient tested for?"]}
  - {path: [draw, letter], answer: consultant, texts: ["Which doctor should hear about {sample}?", "specialist for the patient who gave {sample}"]}
  - {path: [letter, directory, hours], answer: n, texts: ["Phone number for {patient}'s doctor's secretary?", "What do I dial for the secretary on {referral}?"]}
  - {path: [draw, loading, batch], answer: lab, texts: ["Who tested {patient}'s blood?", "Which lab did {patient}'s bloods?"]}
  - {path: [loading, batch, provider], answer: city, texts: ["In which town was {sample} tested?", "{sample} lab location"]}
  - {path: [draw, loading, batch, provider], answer: city, texts: ["Which town did {patient}'s blood go to?", "In what city were {patient}'s bloods analysed?"]}
  - {path: [draw, result], answer: finding, pick: latest, texts: ["{patient}'s latest bloods?", "What does {patient}'s test show now?"]}
  - {path: [letter, draw, result], answer: finding, pick: latest, texts: ["newest lab result for {referral}", "Most recent blood reading on {referral}?"]}
  - {path: [letter, directory], answer: specialty, texts: ["Are {patient} and {patient2} seeing the same kind of doctor?", "Same department for {referral} and {referral2}?"]}
