# A rail freight operator: wagon defects, works orders, repair shops and lessors.
things: {defect: DEF/99/99999|D999999, wagon: 99 99 9999 999-9|^^A 999999 0.25, order: WO-9999999|wo9999-^^, kit: 999/999999 0.4, vendor: company 0.8, lessor: company 0.85, staff: person 0.75, shop: <Word> Sidings|<Word> Wagon Works 0.85}
roles: {examiner: staff, fitter: staff, releaser: staff, chief: staff}
lists:
  fault: [wheel flat // a flattened tread, hot axlebox // an overheating bearing, dragging brake // brakes that would not release, cracked solebar // a fractured underframe, hopper door insecure // an unlatched discharge door, buffer head loose // a wobbly buffer]
  load: [ballast // track stone, cement, timber // lumber, scrap // waste metal, kerosene // jet fuel]
  ticket: [ultrasonic axle testing, air brake overhaul, structural welding, bogie lifting, tank inspection]
  topic: [The weekend possession, Wagon storage, The wheel lathe, Lease renewal, The defect backlog]
  remark: [is with Control, waits on a path, came up at the safety brief, slips to next period, cost us delay minutes]
staffed: false
records:
  report:
    about: defect
    texts:
      - "RED CARD {defect} {date}\nVEH {wagon} LOADED {load} AT {city}\nFOUND {fault}\nEXAMINER {examiner}\nRAISED {order}\nBARRIER VEH {other_wagon}"
      - "{examiner} stopped the {load} train at {city} on finding {fault} on {wagon} (not {other_wagon}, as first radioed). Logged as {defect}, repair under {order}."
      - "From: control@freight.example\nCc: {other_staff}\nSubject: {wagon} detached at {city}\n\n{load} working, {fault}, spotted by {examiner}. Ref {defect}; book time to {order}. Unlike {other_defect}, the line was not blocked."
  works:
    about: order
    texts:
      - "{order} | {shop} | issued {kit} | done by {fitter} | released by {releaser} | {n} h"
      - "At {shop}, {fitter} spent {n} hours on {order} and drew {kit} from stores. {releaser} signed it fit to run. Replaces cancelled {other_order}."
      - "<{releaser}> just released {order} at {shop}\n<{fitter}> ta, took me {n} hrs. used {kit}, the bin for {other_kit} was empty"
  catalogue:
    about: kit
    texts: ["Cat. no. {kit}: supplier {vendor}, previously {other_vendor}. Unit price {amount}.", "{vendor} quote {amount} for {kit}, which is not interchangeable with {other_kit}."]
  approval:
    about: vendor
    texts: ["Supplier assurance: {vendor}, foundry at {city}, audited by {other_staff}.", "The {city} plant of {vendor} passed audit. No connection with {other_vendor}."]
  register:
    about: wagon
    texts: ["Vehicle: {wagon}\nKeeper: {lessor}\nHome shop: {shop}\nUsually coupled to: {other_wagon}", "{lessor} hire us {wagon}, maintained at {shop}, in place of the withdrawn {other_wagon}."]
  lease:
    about: lessor
    texts: ["Master hire agreement with {lessor}, registered office {city}: {n} weeks' notice either side.", "{lessor} ({city}) took on the old {other_lessor} fleet. Notice period {n} weeks."]
  competence:
    about: staff
    texts: ["{staff} is passed out for {ticket} and books on at {shop}. Assessor: {other_staff}.", "COMPETENCE;{ticket};{staff};{shop};mentor={other_staff}"]
  premises:
    about: shop
    texts: ["{chief} is shop manager of {shop}, which has {n} roads. Overflow goes to {other_shop}.", "{shop}\nRoads: {n}\nManager: {chief} (formerly {other_staff})"]
  weighing:
    about: wagon
    revised: true
    texts: ["{date} WEIGHBRIDGE {wagon} gross={amount} next={other_wagon}", "Gross of {amount} recorded for {wagon} on {date}."]
filler: ["{topic} {remark}.", "Control noted on {weekday} that it {remark}.", "At {city} yard the shunters say it {remark}."]
noise: ["Graffiti reported on {other_wagon}; no repair needed.", "{other_staff} asks who has the paperwork for {other_order}.", "Briefing at {city}: how to spot {fault} on a roll-by.", "{topic} {remark}, says {other_staff}."]
questions:
  - {path: [report], answer: examiner, texts: ["Who noticed the problem recorded as {defect}?", "{defect} found by whom"]}
  - {path: [report, examiner>competence], answer: ticket, texts: ["What is the person who caught {fault} on the {load} service at {city} certified to do?", "Which skill does the finder of {defect} hold?"]}
  - {path: [report, order>works, releaser>competence], answer: shop, texts: ["Where is the person based who approved the repair of {defect} for traffic?", "A wagon carrying {load} had {fault} at {city}. Where is the person who cleared its repair based?"]}
  - {path: [report, order>works, kit>catalogue, vendor>approval], answer: city, texts: ["In which town does the maker of the spare used to put {defect} right have its factory?", "Where is the factory that made the spare for the {load} wagon stopped at {city} with {fault}?"]}
  - {path: [report, wagon>register, lessor>lease], answer: n, texts: ["How much warning must we give to hand back the wagon with defect {defect} to its owner?", "How far ahead must we tell the owner of the {load} wagon that had {fault} at {city} that we are ending the rental?"]}
  - {path: [report, order>works, fitter>competence, shop>premises], answer: chief, texts: ["Who heads the home depot of the mechanic who mended {defect}?", "Who runs the base of whoever mended {fault} on the {load} wagon at {city}?"]}
  - {path: [works, order>report.order, wagon>register], answer: lessor, texts: ["Who owns the vehicle whose fault led to {order}?", "owner of wagon repaired under {order}"]}
  - {path: [report, wagon>weighing], answer: amount, pick: latest, texts: ["How heavy was the wagon in {defect} the last time it was weighed?", "What is the newest weight for the {load} wagon that had {fault} at {city}?"]}
  - {path: [works, order>report.order, wagon>weighing], answer: amount, pick: earliest, texts: ["What was the first weight ever taken of the vehicle repaired under {order}?", "Going by its oldest reading, how heavy was the wagon that {order} was opened for?"]}
  - {path: [report, order>works], answer: n, texts: ["Which took longer to mend, {defect} or {defect2}?", "Compare the labour spent on {defect} and {defect2}."]}
  - {path: [works, kit>catalogue, vendor>approval], answer: city, texts: ["Were the spares for {order} and {order2} made in the same town?", "Do the makers of the parts on {order} and {order2} manufacture in one place?"]}
