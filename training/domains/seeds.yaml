# A vegetable seed house: customers' claims, packet orders, seed lots, growers and germination tests.
staffed: true
linked: true
things: {claim: cl-9999~|GC99999, order: W9999999|so/99/9999, lot: L99^-9999|ПС-99999 0.5, variety: <Word> <Word>|<Family>'s <Word> 0.8, grower: person 0.85, nursery: company 0.85, lab: <Word> Seed Lab|<Family> Analytical 0.85}
roles: {parent: variety, breeder: grower}
aliases: {nursery: {mail: address}}
lists:
  crop: [leeks, runner beans, beetroot, kale, parsnips, squash]
  woe: [patchy emergence // uneven sprouting, bolting // running to seed, damping off // seedling collapse, off-types // rogue plants, weed seed]
  bed: [polytunnel, open field, cold frame, glasshouse]
  pack: [foil sachets, paper sacks, seed tape, pelleted tins]
  carrier: [Larkpost, Fenway Freight, Tollgate Parcels, Osprey Vans]
  dress: [hot-water treated, untreated, film coated, primed]
  soil: [silt, chalky loam, peat, heavy clay, sand]
  resist: [downy mildew, rust, clubroot, mosaic virus, canker]
  method: [rolled towel, top of paper, sand tray, tetrazolium]
  place: [The drying loft, The cold room, The trial ground, The packing shed]
  need: [wants sweeping, was too humid, is full until spring, has new racking]
records:
  complaint:
    about: claim
    texts:
      - "{nursery} rang about {woe} in their {bed} near {city}. The seed went out on order {order}; they would like {amount} back. Filed as {claim}."
      - "From: {nursery.mail}\nSubject: claim {claim}\n\nI am sorry to say order {order} gave us {woe} in the {bed} at {city}. We are asking for {amount}."
      - "Claim: {claim}\nCustomer: {nursery}\nOrder: {order}\nProblem: {woe}\nSown in: {bed}, {city}\nSought: {amount}"
  dispatch:
    about: order
    texts:
      - "Order {order} left on {date} with {carrier}: {n} units in {pack}, all drawn from lot {lot}."
      - "PICKED {order} lot={lot} qty={n} pack={pack} carrier={carrier} out={date}"
      - "shed chat, {date}: {other_lot} ran out so {order} got {lot}, {n} units in {pack}, {carrier} have collected"
  intake:
    about: lot
    texts:
      - "Lot {lot} is {variety}, grown for us by {grower}. It weighed {amount} grams after cleaning and is stored {dress}."
      - "| {lot} | variety {variety} | grower {grower} | {amount} g clean | {dress} |"
      - "{grower} brought in the {variety} harvest today. We cleaned it down to {amount} grams, {dress}, and labelled the bins {lot}."
  catalogue:
    about: variety
    texts: ["{variety} ({crop}) was selected out of {parent} by {breeder}. Stands up well to {resist}; ready in {n} weeks.", "Variety: {variety}\nCrop: {crop}\nParent: {parent}\nBreeder: {breeder}\nResists: {resist}\nMatures: {n} weeks", "For {crop} that resist {resist}, try {variety}, which {breeder} bred from {parent}. Allow {n} weeks."]
  farm:
    about: grower
    texts: ["{grower} farms {n} hectares of {soil} outside {city} and sends samples to {lab}.", "Grower: {grower}\nFarm: {city}, {n} ha\nSoil: {soil}\nTesting lab: {lab}"]
  account:
    about: nursery
    texts: ["{nursery} ({nursery.mail}) get a trade discount of {n} per cent. Their favourite is {variety}.", "Account {nursery}; mail {nursery.mail}; discount {n}%; favourite variety {variety}"]
  station:
    about: lab
    texts: ["{lab} in {city} turn a sample round in {n} days.", "Laboratory: {lab}\nAddress: {city}\nTurnaround: {n} days"]
  germination:
    about: lot
    revised: true
    texts: ["{date}: {lab} tested {lot} by {method}. Germination {n} per cent.", "GERM {lot} {date} result={n}% method={method} lab={lab}", "Dear all, the {method} test of {date} gave {n}% germination for {lot}. Regards, {lab}"]
filler: ["{place} {need}.", "The {crop} on {soil} will be looked at on {weekday}.", "{place} {need}, so the {pack} must wait."]
noise: ["Open day on {weekday}: come and taste {other_variety}.", "{place} {need}. Keep the {crop} elsewhere."]
questions:
  - {path: [dispatch], answer: lot, texts: ["Which lot was {order} filled from?", "Which lot went by {carrier} in {pack}?"]}
  - {path: [catalogue], answer: breeder, texts: ["Who bred {variety}?", "Who bred the {crop} that resist {resist}?"]}
  - {path: [complaint, dispatch], answer: carrier, texts: ["Who delivered the seed in {claim}?", "Which carrier took the order that gave {woe} in the {bed}?"]}
  - {path: [complaint, nursery>account], answer: n, texts: ["What discount does the customer in {claim} get?", "Trade discount for the nursery with {woe} at {city}?"]}
  - {path: [dispatch, order>complaint.order], answer: woe, texts: ["What went wrong with {order}?", "What was the complaint about the {pack} sent by {carrier}?"]}
  - {path: [complaint, dispatch, intake], answer: grower, texts: ["Who grew the seed behind {claim}?", "A customer has {woe} in the {bed}. Who grew the lot on their order?"]}
  - {path: [complaint, dispatch, intake], answer: dress, texts: ["How was the seed in {claim} treated?", "What treatment had the lot shipped on the order in {claim}?"]}
  - {path: [dispatch, intake, variety>catalogue], answer: resist, texts: ["What disease does the seed on {order} resist?", "What is the variety in the lot sent by {carrier} in {pack} resistant to?"]}
  - {path: [dispatch, intake, grower>farm], answer: soil, texts: ["What soil was the seed for {order} grown on?", "What soil has the grower of the lot on {order}?"]}
  - {path: [intake, variety>catalogue, parent>catalogue], answer: n, texts: ["How many weeks does the parent of the variety in {lot} take?", "How fast does the parent variety of {lot} mature?"]}
  - {path: [intake, grower>farm, station], answer: n, texts: ["What is the turnaround at the lab used by the grower of {lot}?", "{lot} needs resampling. How long does its grower's lab take?"]}
  - {path: [complaint, nursery>account, variety>catalogue], answer: crop, texts: ["What crop is the favourite variety of the customer in {claim}?", "The {city} customer with {woe} is owed a gift. What crop is their favourite?"]}
  - {path: [complaint, dispatch, intake, grower>farm], answer: city, texts: ["Where was the seed in {claim} grown?", "Where does the grower farm whose lot gave {woe} in the {bed}?"]}
  - {path: [complaint, dispatch, intake, variety>catalogue], answer: breeder, texts: ["Who bred the variety complained of in {claim}?", "There is {woe} at {city}. Who bred the variety in the lot on that order?"]}
  - {path: [dispatch, intake, grower>farm, station], answer: city, texts: ["Where does the grower behind {order} send samples?", "In which town is the lab of the grower whose lot went by {carrier} in {pack}?"]}
  - {path: [dispatch, intake, variety>catalogue, parent>catalogue], answer: resist, texts: ["What does the parent of the variety on {order} resist?", "We sent {pack} with {carrier}. What does that variety's parent resist?"]}
  - {path: [dispatch, intake, variety>catalogue, breeder>farm], answer: n, texts: ["How many hectares has the breeder of the seed on {order}?", "How big is the farm of whoever bred the variety in the lot on {order}?"]}
  - {path: [dispatch, intake], answer: grower, texts: ["Did one grower produce both {order} and {order2}?", "Are the lots on {order} and {order2} from the same grower?"]}
  - {path: [intake, variety>catalogue], answer: n, texts: ["Which is ready sooner, {lot} or {lot2}?", "Compare weeks to maturity for the varieties in {lot} and {lot2}."]}
  - {path: [germination, station], answer: city, pick: latest, texts: ["Where is the lab that last tested {lot}?", "In which town was the newest germination test of {lot} done?"]}
  - {path: [complaint, dispatch, lot>germination], answer: n, pick: latest, texts: ["What is the latest germination rate of the seed in {claim}?", "Most recent germination result for the lot that gave {woe} in the {bed}?"]}
  - {path: [dispatch, lot>germination], answer: method, pick: earliest, texts: ["By what method was the lot on {order} first tested?", "Which method did the earliest test of the seed for {order} use?"]}
