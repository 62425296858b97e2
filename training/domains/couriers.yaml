# A parcel courier: waybills, delivery rounds, depots, shippers and damage claims.
staffed: false
linked: true
things: {claim: clm-99999, parcel: ^^999999999|9999-9999-99, round: R999^ 0.8, van: ^^-999-^ 0.4, shipper: company 0.85, depot: name 0.85, staff: person 0.88}
roles: {driver: staff, handler: staff, rep: staff, boss: staff, chief: staff}
aliases: {staff: {mail: address}}
lists:
  goods: [lab samples, wine, bicycle wheels // bike wheels, lamps, textbooks, hearing aids, roof tiles, guitars]
  harm: [crushed // squashed, soaked // wet, opened, scorched // burnt, punctured]
  fuel: [diesel, electric, hybrid, biogas]
  scan: [held at customs, out for delivery, misrouted, refused, in the cage]
  topic: [The night sort, Pallet wrap, Scanner charging, The loading dock]
  remark: [slows us down at peak, is on the next shift briefing, passed its audit, needs more hands]
records:
  waybill:
    about: parcel
    texts:
      - "WAYBILL {parcel}\nShipper: {shipper}\nContents: {goods}\nTo: {city}\nRound: {round}\nBooked by: {handler.mail}"
      - "{handler} booked {goods} from {shipper} for {city}. It travels as {parcel} on round {round}."
      - "book ok awb={parcel} shipper={shipper} goods={goods} dest={city} round={round} by={handler.mail}"
  claim:
    about: claim
    texts:
      - "From: {handler.mail}\nSubject: {claim}\n\nI am handling this claim. The {goods} in {parcel} arrived {harm}; they want {amount}."
      - "Claim {claim} | parcel {parcel} | {goods}, {harm} | sought {amount} | handler {handler}"
      - "{handler}: I'll take claim {claim}, the {harm} {goods} in {parcel}. they ask for {amount}"
  round:
    about: round
    texts:
      - "Round {round} leaves {depot} with {n} stops on the sheet. {driver} drives it in van {van}."
      - "round={round} depot={depot} van={van} driver={driver.mail} stops={n}"
      - "{driver} is driving {round} out of {depot}, {n} drops. Take {van}, as {other_van} is blocked in."
  account:
    about: shipper
    texts: ["{shipper} hand in at {depot} and pay within {n} days. Their account rep is {rep}.", "Account: {shipper}\nRep: {rep.mail}\nDrop-off depot: {depot}\nTerms: {n} days"]
  site:
    about: depot
    texts: ["The {depot} depot in {city} has {n} bays and is run by {chief}.", "Depot {depot} | {city} | {n} bays | head: {chief.mail}"]
  fleet:
    about: van
    texts: ["Van {van} is {fuel}, garaged at {depot}.", "reg: {van}\npower: {fuel}\ngarage: {depot}"]
  dir:
    about: staff
    texts: ["{staff} <{staff.mail}>, {city} office, ext. {n}. Reports to {boss}.", "Name: {staff}\nMail: {staff.mail}\nOffice: {city}\nExtension: {n}\nManager: {boss}"]
  track:
    about: parcel
    revised: true
    texts: ["{date} SCAN {parcel} {scan} @ {depot}", "On {date} {depot} scanned {parcel} as {scan}."]
filler: ["{topic} {remark}.", "Drivers said on {weekday} that it {remark}."]
noise: ["Roadworks will delay the {city} trunk on {weekday}.", "{topic} {remark}, says {other_staff}."]
questions:
- {path: [waybill], answer: goods, texts: ["What is in {parcel}?", "Contents of {parcel}?"]}
- {path: [claim], answer: amount, texts: ["How much is sought in {claim}?", "What do they want for the {harm} {goods}?"]}
- {path: [waybill, round], answer: van, texts: ["Which van carries {parcel}?", "Which van takes the {goods} to {city}?"]}
- {path: [claim, handler>dir], answer: n, texts: ["Extension for the handler of {claim}?", "What extension do I ring about the {harm} {goods} claim?"]}
- {path: [waybill, parcel>claim.parcel], answer: amount, texts: ["How much was claimed on the {goods} sent to {city}?", "The {goods} for {city} got damaged. For what sum?"]}
- {path: [claim, parcel>waybill, round], answer: driver, texts: ["Who drove the parcel in {claim}?", "Who drives the round that had the {harm} {goods}?"]}
- {path: [claim, parcel>waybill, shipper>account], answer: n, texts: ["What terms is the shipper behind {claim} on?", "How long does the sender of the {harm} {goods} get to pay?"]}
- {path: [waybill, round, van>fleet], answer: fuel, texts: ["What does the van carrying {parcel} run on?", "What powers the van on the round taking {goods} to {city}?"]}
- {path: [waybill, round, driver>dir], answer: n, texts: ["{parcel} is late. What is the driver's extension?", "Extension of whoever drives the round {parcel} is on?"]}
- {path: [waybill, shipper>account, rep>dir], answer: city, texts: ["Which office is the rep for the shipper of {parcel} in?", "Where is the account rep for the {goods} going to {city} based?"]}
- {path: [round, depot>site, chief>dir], answer: n, texts: ["Extension for the head of the depot {round} leaves from?", "{round} never left. What is the depot head's extension?"]}
- {path: [claim, handler>dir, boss>dir], answer: city, texts: ["Where does the manager of {claim}'s handler sit?", "The {harm} {goods} claim is stuck. Which office is the handler's boss in?"]}
- {path: [claim, parcel>waybill, round, driver>dir], answer: boss, texts: ["Who manages the driver involved in {claim}?", "Who does the driver of the {harm} {goods} report to?"]}
- {path: [claim, parcel>waybill, round, depot>site], answer: n, texts: ["How many bays has the depot whose round carried the parcel in {claim}?", "How many bays at the depot that sent out the {harm} {goods}?"]}
- {path: [claim, parcel>waybill, shipper>account, rep>dir], answer: n, texts: ["Extension of the rep for the shipper of the parcel in {claim}?", "We lost {claim}. What is the account rep's extension?"]}
- {path: [waybill, round, van>fleet, depot>site], answer: city, texts: ["In what town is the van carrying {parcel} garaged?", "Which city is the garage of the van on {parcel}'s round in?"]}
- {path: [waybill, shipper>account, depot>site, chief>dir], answer: boss, texts: ["Who manages the head of the depot where {parcel}'s shipper hands in?", "Who is above the head of the drop-off depot for the {goods} sent to {city}?"]}
- {path: [waybill, round], answer: depot, texts: ["Do {parcel} and {parcel2} go out from the same depot?", "Which depots deliver {parcel} and {parcel2}?"]}
- {path: [claim, parcel>waybill], answer: shipper, texts: ["Do {claim} and {claim2} involve the same shipper?", "Who sent the parcels in {claim} and {claim2}?"]}
- {path: [track, depot>site], answer: chief, pick: latest, texts: ["Who runs the depot that last scanned {parcel}?", "Who heads the site of {parcel}'s latest scan?"]}
- {path: [claim, parcel>track], answer: scan, pick: latest, texts: ["Latest status of the parcel in {claim}?", "What does the last scan of the {harm} {goods} say?"]}
- {path: [waybill, parcel>track], answer: depot, pick: earliest, texts: ["Where were the {goods} for {city} first scanned?", "Which depot first saw the {goods} bound for {city}?"]}
