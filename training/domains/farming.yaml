# A cattle farming co-operative: herds, vet visits, feed lots and the mills behind them.
things: {visit: V-9999, herd: 99/999/9999 0.1, feed: FL999^|lot-99-999 0.3, mill: <Family> Feeds|<Word> Milling 0.7, buyer: person 0.6, vet: person 0.7, practice: <Word> Farm Vets|<Family> Veterinary Group 0.6}
lists:
  illness: [mastitis, foot rot, bloat, milk fever, calf scour, pneumonia, ringworm]
  stock: [heifers, dry cows, bullocks, weaned calves, suckler cows]
  breed: [Hereford, Jersey, Ayrshire, Limousin, Dexter, Shorthorn]
  ration: [rolled barley, dairy nuts, beet pulp, rapeseed meal, maize gluten]
  field: [the river meadow, the top pasture, the cubicle shed, the straw yard, the orchard paddock]
  chore: [Hedge cutting, Slurry spreading, Second-cut silage, Fencing, Mucking out, Ear tagging]
  state: [will wait for drier ground, is half done, starts after the mart, went better than last year, needs an extra pair of hands]
staffed: false
records:
  callout:
    about: visit
    texts:
      - "Vet visit {visit}, {date}. Treated {stock} in {field} for {illness}. They belong to herd {herd}."
      - "Herd: {herd}\nVisit: {visit}\nAnimals: {stock}\nSeen in: {field}\nTreated for: {illness}"
      - "Farm diary, {weekday}. Found {illness} among the {stock} in {field}, so herd {herd} had the vet out (visit {visit})."
  herdbook:
    about: herd
    texts: ["Herd {herd} is {n} head of {breed} near {city}, fed on feed lot {feed}.", "{breed} | {city} | herd {herd} | {n} head | feed lot {feed}", "The {breed} cattle at {city}, herd {herd}, number {n} head and are fed from feed lot {feed}."]
  delivery:
    about: feed
    texts: ["Delivery note: feed lot {feed}, {n} tonnes of {ration}, milled by {mill}.", "{mill} milled this {ration}. Store off the floor. Feed lot {feed}, {n} tonnes."]
  merchant:
    about: mill
    texts: ["{mill} has its mill in {city}. Our buyer for the account is {buyer}.", "Mill: {mill}\nTown: {city}\nBuyer: {buyer}"]
  office:
    about: buyer
    texts: ["{buyer}, feed buyer, is in the co-op office every {weekday}.", "From: office@coop.example\nTo: members@coop.example\n\nIf you need {buyer}, the office day is {weekday}."]
  certificate:
    about: visit
    texts: ["The medicine certificate for visit {visit} was signed by {vet}.", "MEDICINE CERTIFICATE\nsigned by vet: {vet}\nvisit: {visit}"]
  roll:
    about: vet
    texts: ["{vet} is a vet with the practice {practice}.", "The practice {practice} has had {vet} as a cattle vet for {n} years."]
  surgery:
    about: practice
    texts: ["{practice} has its surgery in {city}. The call-out fee is {amount}.", "practice: {practice}\nsurgery: {city}\ncall-out fee: {amount}"]
  assay:
    about: feed
    revised: true
    texts: ["{date}: feed lot {feed} tested at {n} per cent moisture.", "Moisture test, {n} per cent, feed lot {feed}, sampled {date}."]
filler: ["{chore} {state}.", "Over by {field}, the work {state}.", "{chore} {state}, weather allowing."]
noise: ["{breed} {stock} sold well at {city} mart on {weekday}.", "A vet gives a talk on {illness} in {city} hall.", "The price of {ration} is up at every mill. {chore} {state}."]
questions:
  - {path: [callout], answer: illness, texts: ["What were the animals treated for on visit {visit}?", "visit {visit} treated for what"]}
  - {path: [callout, herd>herdbook], answer: breed, texts: ["What breed is the herd whose {stock} were treated for {illness} in {field}?", "Which breed is the herd seen on visit {visit}?"]}
  - {path: [callout, herd>herdbook, feed>delivery], answer: mill, texts: ["Who milled the feed lot fed to the herd whose {stock} had {illness} in {field}?", "Who milled the feed lot of the herd treated on visit {visit}?"]}
  - {path: [callout, herd>herdbook, feed>delivery, mill>merchant], answer: city, texts: ["In which town is the mill that milled the feed lot of the herd seen on visit {visit}?", "The {stock} in {field} had {illness}. In which town is the mill that milled their herd's feed lot?"]}
  - {path: [herdbook, feed>delivery, mill>merchant, buyer>office], answer: weekday, texts: ["What is the office day of the buyer for the mill that milled the feed lot of herd {herd}?", "On which day is the buyer for the mill that feeds the {breed} herd near {city} in the office?"]}
  - {path: [certificate, vet>roll, practice>surgery], answer: amount, texts: ["What is the call-out fee at the practice of the vet who signed the certificate for visit {visit}?", "call-out fee, practice of vet who signed for {visit}"]}
  - {path: [herdbook, herd>callout.herd], answer: illness, texts: ["What was the {breed} herd near {city} treated for?", "Which illness brought a vet visit to the {breed} cattle at {city}?"]}
  - {path: [callout, herd>herdbook, feed>assay], answer: n, pick: latest, texts: ["What is the latest moisture test of the feed lot fed to the herd on visit {visit}?", "What was the most recent moisture in the feed lot of the herd whose {stock} had {illness} in {field}?"]}
  - {path: [herdbook, feed>assay], answer: n, pick: earliest, texts: ["What did the earliest moisture test show for the feed lot of herd {herd}?", "What was the first moisture test of the feed lot fed to the {breed} herd near {city}?"]}
  - {path: [callout, herd>herdbook], answer: n, texts: ["Which herd has more head, the one on visit {visit} or the one on visit {visit2}?", "Is the herd treated on {visit} larger than the herd treated on {visit2}?"]}
  - {path: [herdbook, feed>delivery, mill>merchant], answer: city, texts: ["Are the feed lots of herds {herd} and {herd2} milled in the same town?", "Compare the towns of the mills that feed herd {herd} and herd {herd2}."]}
