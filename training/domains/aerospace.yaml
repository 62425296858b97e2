# An aerostructures factory: nonconformance reports, serialised parts, inspectors' stamps and material heats.
things: {ncr: NCR-99-99999|QN9999999, serial: ^^99999^|SN-9999-99 0.1, pn: 999^9999-999 0.5, heat: HT^99999 0.4, forge: company 0.7, stamp: QA-999|INSP9999 0.6, employee: person 0.4, programme: name 0.7}
roles: {finder: stamp, buyoff: stamp, designer: employee, checker: employee, mate: pn}
lists:
  flaw: [hole oversize // a bore drilled too large, porosity // voids, edge distance short // a fastener too near the edge, anodize burn // a scorched coating, tool mark // a cutter gouge, wall below min // too little thickness]
  feature: [aft lug // rear attachment ear, inboard flange // inner rim, web pocket // milled recess, fwd spigot // front locating pin]
  step: [receiving // goods-in, first article // initial qualification, final inspection // the last check, pre-paint // the check before painting]
  cert: [penetrant level II, radiography level III, CMM programming, eddy current level II]
  subject: [The FOD walk, Gauge calibration, The customer audit, Quarantine cage space, Stamp control]
  outcome: [remains open, was closed with no finding, needs objective evidence, was escalated to the board, awaits a root cause]
records:
  nonconformance:
    about: ncr
    texts:
      - "NONCONFORMANCE {ncr}\nS/N: {serial}\nIS: {flaw}, {feature}\nDetected at: {step}\nOriginator stamp: {finder}\nMRB buy-off: {buyoff}\nSimilar: {other_ncr}"
      - "During {step}, {finder} tagged {serial} for {flaw} at the {feature}; sister unit {other_serial} was clean. {buyoff} bought off the rework on {ncr}."
      - "From: mrb@aero.example\nCc: {other_employee}\nSubject: RE: {ncr}\n\nDisposition accepted by {buyoff}. This is {serial}, {feature}, {flaw}, written up by {finder} at {step}. Void the duplicate {other_ncr}."
  traveller:
    about: serial
    texts: ["TRAVELLER P/N {pn} S/N {serial} MATL {heat} NESTED WITH {other_serial}", "A billet of {heat} was machined to {pn} and marked {serial}, replacing the scrapped {other_serial}."]
  drawing:
    about: pn
    texts: ["DWG {pn} | DRAWN {designer} | CHECKED {checker} | USED ON {programme} | MATES WITH {mate}", "{checker} checked {pn}, which {designer} drew for {programme}. It bolts to {mate}. Not to be confused with the opposite hand, {other_pn}."]
  millcert:
    about: heat
    texts: ["{forge} certify that heat {heat} conforms, tensile {amount}. Shipped alongside {other_heat}.", "Heat: {heat}\nMelt source: {forge} (order moved from {other_forge})\nUTS: {amount}"]
  source:
    about: forge
    texts: ["Approved source list: {forge}, {city}. Surveyed by {other_employee}.", "Unlike {other_forge}, {forge} do all their melting in {city}."]
  issue:
    about: stamp
    texts: ["Stamp {stamp} is issued to {employee}; previously held by {other_employee}.", "{employee} signed for {stamp} on {date}, after {other_stamp} wore out."]
  training:
    about: employee
    texts: ["{employee} holds {cert} and sits at the {city} plant. Proctor: {other_employee}.", "site={city}; qual={cert}; name={employee}; delegate={other_employee}"]
  schedule:
    about: programme
    revised: true
    texts: ["Rate letter, {date}: {programme} goes to {n} shipsets a month.", "{n} shipsets monthly for {programme}, effective {date}. No change to {other_programme}."]
  chaser: {about: ncr, times: [0, 1], texts: ["anyone got photos for {ncr}? the folder only has {other_ncr}", "AUTO: {ncr} has aged {n} days. Watcher: {other_employee}."]}
filler: ["{subject} {outcome}.", "At the {weekday} tier meeting it {outcome}.", "{subject} {outcome}, according to {city}."]
noise: ["Quality alert: look for {flaw} on any {feature}.", "{other_stamp} was left on the surface table.", "{subject} {outcome}. Ask {other_employee}."]
questions:
  - {path: [nonconformance], answer: serial, texts: ["Which unit was rejected on {ncr}?", "{ncr} affected unit"]}
  - {path: [nonconformance, finder>issue], answer: employee, texts: ["What is the name of the inspector who discovered {flaw} on the {feature} at {step}?", "Who, by name, raised {ncr}?"]}
  - {path: [nonconformance, buyoff>issue, employee>training], answer: cert, texts: ["What is the person who approved the fix on {ncr} qualified in?", "Which credential does the approver of the fix for {flaw} on the {feature}, caught at {step}, have?"]}
  - {path: [nonconformance, serial>traveller, heat>millcert, forge>source], answer: city, texts: ["Where is the producer of the metal in the unit rejected on {ncr} located?", "A part showed {flaw} on its {feature} at {step}. In which town was its alloy produced?"]}
  - {path: [nonconformance, serial>traveller, pn>drawing, designer>training], answer: city, texts: ["Where is the author of the design for the item on {ncr} based?", "Where does the engineer work who designed the item found at {step} with {flaw} on the {feature}?"]}
  - {path: [traveller, pn>drawing, mate>drawing], answer: checker, texts: ["Who reviewed the design of the component that {serial} attaches to?", "Unit {serial} joins another part. Who verified that part's drawing?"]}
  - {path: [traveller, serial>nonconformance.serial, finder>issue], answer: employee, texts: ["Who found the defect in the {pn} made from {heat}?", "Name the inspector who rejected the piece cut from {heat} to drawing {pn}."]}
  - {path: [nonconformance, serial>traveller, pn>drawing, programme>schedule], answer: n, pick: latest, texts: ["What is the current build rate of the aircraft that takes the part on {ncr}?", "What is the newest monthly output for the aircraft whose part had {flaw} on the {feature} at {step}?"]}
  - {path: [traveller, pn>drawing, programme>schedule], answer: n, pick: earliest, texts: ["What build rate was first set for the aircraft that {serial} is meant for?", "original monthly rate, aircraft using {serial}"]}
  - {path: [nonconformance, serial>traveller, heat>millcert], answer: forge, texts: ["Did the metal for the units on {ncr} and {ncr2} come from one producer?", "Compare the makers of the raw stock behind {ncr} and {ncr2}."]}
  - {path: [traveller, heat>millcert], answer: amount, texts: ["Which is made of stronger metal, {serial} or {serial2}?", "Is the alloy in {serial} stronger than that in {serial2}?"]}
