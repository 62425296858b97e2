# A lift maintenance contractor: call-outs, units, buildings, spares and statutory examinations.
linked: true
things: {call: CO-999999, lift: L9999/^ 0.3, site: <Word> House|<Family> Court 0.7, agent: company 0.8, part: ^^9-9999 0.7, maker: company 0.8, staff: person 0.9}
roles: {engineer: staff, examiner: staff, rep: staff, boss: staff}
aliases: {staff: {mail: address}}
staffed: false
lists:
  fault: [doors cycling // doors that kept reopening, entrapment // a trapped passenger, poor levelling // uneven stops, brake drag // a dragging brake, dead alarm, car judder // a shaky ride]
  floor: [basement, lobby, mezzanine, car park, top floor]
  load: [450 kg, 630 kg, 1000 kg, 1600 kg]
  drive: [hydraulic, geared traction, gearless, screw]
  item: [door operator, encoder, relay board, light curtain, governor]
  cover: [comprehensive, oil and grease, labour only, weekdays only]
  result: [no defects, worn ropes, flooded pit, loose guard, cracked sheave]
  topic: [Pit access, Motor room lighting, The standby rota, Landing barriers]
  state: [is due an audit, came up at the toolbox talk, needs a permit, is unchanged]
records:
  callout:
    about: call
    texts:
      - "{call} {date} unit={lift} fault={fault} at={floor} attended={engineer.mail} fitted={part} status=back in service"
      - "{engineer} attended {lift} on call-out {call} and found {fault} at the {floor}. Fitted {part} and ran the car ten times."
      - "From: {engineer.mail}\nSubject: {call} closed\n\nReport was {fault}, {floor}, on {lift}. Used one {part} off the van. Running again."
  unit:
    about: lift
    texts:
      - "Lift {lift} at {site} is a {drive} machine rated for {load}, built by {maker}."
      - "Unit: {lift}\nBuilding: {site}\nDrive: {drive}\nRated load: {load}\nManufacturer: {maker}"
      - "| {lift} | {site} | {drive} | load {load} | built by {maker} |"
  building:
    about: site
    texts:
      - "{site}, {city}, is managed by {agent}. Ask the concierge for the motor room; key safe code {amount}."
      - "Premises: {site}\nTown: {city}\nManaging agent: {agent}\nKey safe: {amount}"
      - "fyi {site} in {city} is run by {agent}, key safe is {amount}, park round the back"
  contract:
    about: agent
    texts: ["{agent} hold {cover} cover with a {n} hour response. {rep} looks after the account.", "Client: {agent}\nCover: {cover}\nResponse: {n} h\nAccount manager: {rep.mail}"]
  spare:
    about: part
    texts: ["Stores carry the {item} {part}, made by {maker}, at {amount} each. It will not replace {other_part}.", "{part} | {item} | maker {maker} | price {amount}"]
  vendor:
    about: maker
    texts: ["{maker} ship from {city} and give {n} months' warranty. Our buyer is {rep}.", "Manufacturer: {maker}\nWorks: {city}\nWarranty: {n} months\nBuyer: {rep.mail}"]
  who:
    about: staff
    texts: ["{staff} ({staff.mail}) works from the {city} office, extension {amount}, and reports to {boss}.", "Name: {staff}\nMail: {staff.mail}\nOffice: {city}\nExt: {amount}\nManager: {boss}"]
  exam:
    about: lift
    revised: true
    texts: ["Thorough examination of {lift} on {date} by {examiner}. Finding: {result}.", "{date} EXAM {lift} result={result} by={examiner.mail}"]
  notice: {about: lift, times: [0, 1], texts: ["Tenants ask whether the car mirror in {lift} could be replaced.", "{lift} is booked for a removal on {weekday}; use {other_lift}."]}
filler: ["{topic} {state}.", "As of {weekday}: {topic} {state}."]
noise: ["{topic} at the {city} depot {state}.", "{other_staff} is on rope training on {weekday}."]
questions:
  - {path: [callout], answer: part, texts: ["What was fitted on {call}?", "Which part cured {fault} at the {floor}?"]}
  - {path: [who], answer: boss, texts: ["Who does {staff} report to?", "Who manages {staff}?"]}
  - {path: [callout, unit], answer: drive, texts: ["What drive has the lift in {call}?", "What type of lift had {fault} at the {floor}?"]}
  - {path: [callout, engineer>who], answer: amount, texts: ["Extension for whoever attended {call}?", "I need the extension of the engineer who fixed {fault} at the {floor}."]}
  - {path: [spare, part>callout.part], answer: engineer, texts: ["Who fitted the {item} made by {maker}?", "Which engineer used a {part}?"]}
  - {path: [callout, unit, building], answer: amount, texts: ["I'm going back to {call}. What's the key safe code?", "Key safe code for the building whose lift had {fault} at the {floor}?"]}
  - {path: [callout, spare, vendor], answer: n, texts: ["What warranty does the maker give on the part used for {call}?", "How long is the part that fixed {fault} at the {floor} guaranteed?"]}
  - {path: [callout, unit, vendor], answer: city, texts: ["Where is the builder of the lift in {call} based?", "A lift had {fault} at the {floor}. Where does its manufacturer ship from?"]}
  - {path: [callout, engineer>who, boss>who], answer: city, texts: ["Which office is the manager of the engineer on {call} in?", "Where does the boss of whoever closed {call} work?"]}
  - {path: [unit, building, contract], answer: cover, texts: ["What cover is {lift} on?", "What cover has the agent for the building that houses {lift}?"]}
  - {path: [building, contract, rep>who], answer: amount, texts: ["{site} has complained. What's the account manager's extension?", "Extension of our contact for the agent managing {site}?"]}
  - {path: [spare, vendor, rep>who], answer: city, texts: ["Which office is the buyer for {part} in?", "Where does our buyer for the {item} priced {amount} sit?"]}
  - {path: [callout, unit, building, contract], answer: n, texts: ["What response time did we owe on {call}?", "How fast were we contracted to respond to {fault} at the {floor}?"]}
  - {path: [callout, unit, building, contract], answer: rep, texts: ["Who handles the account of the agent for the building in {call}?", "Who is account manager for the client that had {fault} at the {floor}?"]}
  - {path: [callout, spare, vendor, rep>who], answer: amount, texts: ["The part on {call} failed. What's the buyer's extension?", "Extension of the buyer for the maker of the part fitted on {call}?"]}
  - {path: [unit, building, contract, rep>who], answer: boss, texts: ["Who does the account manager for {lift} report to?", "Who manages our account manager for the {drive} lift built by {maker}?"]}
  - {path: [unit, vendor, rep>who, boss>who], answer: city, texts: ["Where does the manager of our buyer for {lift}'s maker work?", "Office of the boss of whoever buys from the builder of {lift}?"]}
  - {path: [callout, unit], answer: site, texts: ["Were {call} and {call2} in the same building?", "Are the lifts in {call} and {call2} at one site?"]}
  - {path: [unit, building], answer: agent, texts: ["Do {lift} and {lift2} share a managing agent?", "Does one firm manage the buildings of {lift} and {lift2}?"]}
  - {path: [callout, lift>exam], answer: result, pick: latest, texts: ["What did the latest examination of the lift in {call} find?", "Most recent exam result for the lift with {fault} at the {floor}?"]}
  - {path: [exam, examiner>who], answer: amount, pick: latest, texts: ["Extension of whoever last examined {lift}?", "What extension is the most recent examiner of {lift} on?"]}
  - {path: [callout, lift>exam, examiner>who], answer: city, pick: earliest, texts: ["Where is the first examiner of the lift in {call} based?", "Which office did the earliest examination of the lift in {call}?"]}
