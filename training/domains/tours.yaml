# A small-group tour operator: reservations, departures, itineraries, hotels and coaches.
staffed: false
linked: true
things: {ref: ^^9^9^, guest: person, trip: dep-9999|G99-999 0.35, route: <Word> Trail|<Word> Circuit 0.65, hotel: Hotel <Word>|<Family> Lodge 0.7, firm: company 0.85, staff: person 0.9}
roles: {agent: staff, guide: staff, designer: staff, manager: staff}
aliases: {staff: {mail: address}}
lists:
  party: [couple, family, solo traveller // lone traveller, school group // school party]
  need: [step-free room // wheelchair access, vegan meals // vegan food, late check-in // a late arrival, bike hire // bicycles]
  theme: [birding // birdwatching, wine, castles, hiking // walking, pottery]
  grade: [easy, moderate, strenuous]
  board: [room only, bed and breakfast, half board, full board]
  tier: [bronze, silver, gold]
  ext: ["501", "517", "526", "534", "548", "563", "579", "592"]
  stuff: [Luggage tags, Headsets, Rain ponchos, Welcome packs, Maps]
  tip: [are by the door, go out with the tickets, are nearly gone, must come back]
records:
  res:
    about: ref
    texts:
    - "Dear {guest}, booking {ref} ({party}, from {city}) is confirmed on departure {trip}, with {need}. Your agent, {agent}"
    - "PNR {ref}\nLEAD GUEST {guest}\nPARTY {party}, {city}\nDEPARTURE {trip}\nREQUEST {need}\nAGENT {agent.mail}"
    - "{agent}: just sold {ref} to {guest}, {party} from {city}, going on {trip}. they want {need}"
  guest: {about: guest, texts: ["{guest} is a {tier} member of our travel club and has been on {n} tours with us.", "Traveller {guest} | club tier {tier} | past tours {n}"]}
  trip:
    about: trip
    texts:
    - "Departure {trip} sets off along the {route} on {date}, guided by {guide}, with a coach from {firm}."
    - "{trip} | leaves {date} | itinerary {route} | guide {guide.mail} | coach {firm}"
    - "To: {guide.mail}\nSubject: {trip}\n\nYou're guiding the {route} from {date}. {firm} provide the coach. Have fun!"
  route:
    about: route
    texts:
    - "Love {theme}? The {route} is {n} days of it, graded {grade}, with nights at {hotel}. Designed by {designer}."
    - "Itinerary: {route}\nTheme: {theme}\nDays: {n}\nGrade: {grade}\nStay: {hotel}\nDesigner: {designer.mail}"
    - "{designer} designed the {route}: {theme}, {grade}, {n} days. groups sleep at {hotel} now, not {other_hotel}"
  hotel: {about: hotel, texts: ["{hotel} in {city} keeps {n} rooms for us on {board} terms. {staff} looks after the contract.", "Property: {hotel}, {city}\nAllocation: {n} rooms\nBasis: {board}\nContract: {staff.mail}", "{hotel} ({city}) confirmed {n} rooms, {board}. contract queries to {staff} please"]}
  coach: {about: firm, texts: ["{firm} run {n} coaches out of their {city} depot and charge us {amount} a week.", "Coach operator {firm} | depot {city} | fleet {n} | weekly rate {amount}"]}
  dir:
    about: staff
    texts:
    - "Say hello to {staff} in our {city} office! Dial {ext} or write to {staff.mail}. Manager: {manager}."
    - "{staff}\n{staff.mail}\nOffice {city}, extension {ext}\nReports to {manager}"
    - "staff | {staff} | {staff.mail} | office {city} | ext {ext} | manager {manager.mail}"
  fare: {about: route, revised: true, texts: ["From {date} the {route} costs {amount} per person.", "{date} FARE {route} set to {amount} pp"]}
  brief: {about: trip, revised: true, texts: ["{date}: the group for {trip} will now meet at {hotel}.", "Joining notice {date}\nDeparture: {trip}\nMeeting point: {hotel}"]}
filler: ["{stuff} {tip}.", "{stuff} for {city} {tip}.", "The {theme} brochure is due on {weekday}."]
noise: ["Roadworks near {city} on {weekday}. {stuff} {tip}.", "{other_staff} is back from the {theme} travel fair."]
questions:
- {path: [res], answer: trip, texts: ["Which departure is {ref} on?", "What is the {city} {party} wanting {need} booked on?"]}
- {path: [route], answer: hotel, texts: ["Where does the {route} stay?", "Hotel for the {grade} {theme} tour?"]}
- {path: [res, trip], answer: guide, texts: ["Who guides {ref}'s departure?", "Who leads the {city} {party} who asked for {need}?"]}
- {path: [res, guest], answer: tier, texts: ["Club tier of the lead guest on {ref}?", "What membership has the {city} {party} wanting {need}?"]}
- {path: [guest, guest>res.guest], answer: need, texts: ["What did {guest} request?", "Any special request on {guest}'s booking?"]}
- {path: [res, trip, route], answer: grade, texts: ["How hard is the tour booked under {ref}?", "Grade of the itinerary on {ref}'s departure?"]}
- {path: [res, trip, guide>dir], answer: ext, texts: ["{ref} is running late. What's their guide's extension?", "How do I ring the guide of the {city} {party} wanting {need}?"]}
- {path: [res, trip, coach], answer: city, texts: ["Which depot does the coach for {ref} come from?", "Where is the coach firm for {guest}'s departure based?"]}
- {path: [res, agent>dir, manager>dir], answer: ext, texts: ["Extension of the manager of the agent on {ref}?", "The {city} {party} wanting {need} complained. Their agent's boss's extension?"]}
- {path: [trip, route, hotel], answer: board, texts: ["What meals does {trip} get at its hotel?", "Board basis at the hotel on {trip}'s itinerary?"]}
- {path: [route, hotel, staff>dir], answer: city, texts: ["Which office has the hotel contract for the {grade} {theme} tour?", "Where is the person handling the {route}'s hotel based?"]}
- {path: [guest, guest>res.guest, trip], answer: date, texts: ["When does {guest} leave?", "Date of the departure on {guest}'s booking?"]}
- {path: [res, trip, route, hotel], answer: city, texts: ["In which town will {ref} be sleeping?", "What town is the hotel in for the {city} {party} wanting {need}?"]}
- {path: [res, trip, route, designer>dir], answer: manager, texts: ["Who manages the designer of the itinerary on {ref}'s departure?", "Who does the designer of {guest}'s tour report to?"]}
- {path: [res, trip, guide>dir, manager>dir], answer: city, texts: ["Where is the manager of the guide on {ref}'s departure based?", "A {city} {party} wanting {need} praised their guide. Which office is the guide's boss in?"]}
- {path: [trip, route, hotel, staff>dir], answer: ext, texts: ["{trip}'s hotel is overbooked. Extension for our contract holder?", "How do I ring whoever handles the hotel on {trip}'s itinerary?"]}
- {path: [res, trip, route, hotel], answer: n, texts: ["How many rooms do we hold where {guest} is staying?", "Room allocation at the hotel on the itinerary of {ref}'s departure?"]}
- {path: [trip, route], answer: n, texts: ["Which lasts longer, {trip} or {trip2}?", "Has {trip} or {trip2} the shorter itinerary?"]}
- {path: [route, hotel], answer: n, texts: ["Do we hold more rooms for the {route} or the {route2}?", "Whose hotel gives us more rooms, the {route}'s or the {route2}'s?"]}
- {path: [res, trip, route>fare], answer: amount, pick: latest, texts: ["Current fare for the tour on {ref}?", "Latest price of the tour for the {city} {party} wanting {need}?"]}
- {path: [trip, route>fare], answer: amount, pick: earliest, texts: ["What did {trip}'s itinerary first cost?", "Earliest fare for the tour {trip} follows?"]}
- {path: [brief, hotel], answer: city, pick: latest, texts: ["In which town does {trip} now meet?", "What town is {trip}'s latest meeting point in?"]}
