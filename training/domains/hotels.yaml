# A hotel group's guest relations office: complaints, bookings, guests, properties and travel agents.
things: {complaint: "GR#99999|gr-9999-~~", booking: "^^9^9^|99999999", guest: person 0.2, hotel: "The <Word> Arms|Hotel <Word>|<Word> Lodge 0.75", agent: company 0.7, manager: person, handle: "@<word>_~|@<word>99 0.8"}
roles: {gm: manager}
lists:
  grievance: [no hot water // a cold shower, drilling from 7am // building noise, minibar charged twice // double billing, bedbugs, lift out of order // a broken lift, cot never delivered // a missing cot]
  stay: [honeymoon, golf weekend, business trip, family holiday, stopover]
  room: [garden twin, junior suite, loft single, sea-view king, step-free double]
  tier: [Blue, Silver, Gold, Obsidian]
  language: [Portuguese, Korean, Greek, Polish, Arabic, Finnish]
  shift: [nights, earlies, lates, weekends]
  topic: [Late check-out, The breakfast buffet, Linen delivery, The overbooking list, Key card stock]
  remark: [came up at handover, is fine for now, drew two comments online, needs a new notice at reception, changes for high season]
records:
  complaint:
    about: complaint
    texts:
      - "Guest on a {stay} phoned from {city} to report: {grievance}. Booking {booking}. Logged as {complaint}, assigned to {handle}."
      - "[{date}] {handle}: taking {complaint}. {grievance}, res {booking}, they were on a {stay} and are back home in {city}"
      - "Case: {complaint}\nConfirmation: {booking}\nIssue: {grievance}\nTrip: {stay}, from {city}\nOwner: {handle}\nSimilar: {other_complaint}"
  reservation:
    about: booking
    texts:
      - "Dear {guest}, we look forward to welcoming you to {hotel} on {date}. Your {room} was booked through {agent}; please quote {booking}."
      - "RES {booking} / {guest} / {hotel} / ARR {date} / {room} / SRC {agent}"
      - "{agent} booked a {room} at {hotel} for {guest}, arriving {date}. Confirmation {booking} replaces {other_booking}."
  loyalty:
    about: guest
    texts: ["{guest} is a {tier} member with {amount} points.", "Tier: {tier}\nMember: {guest}\nPoints: {amount}"]
  property:
    about: hotel
    texts: ["{hotel}, {city}, has {n} rooms. The general manager is {gm}.", "{gm} runs our {n}-room house in {city}, {hotel}. Overflow goes to {other_hotel}."]
  bio:
    about: manager
    texts: ["{manager} started as a porter in {city} and speaks {language}.", "Meet the team: {manager}. First job in {city}. Second language: {language}."]
  contract:
    about: agent
    texts: ["We pay {agent} {amount} a year in commission. Invoices come from their {city} office.", "Travel agent: {agent}\nOffice: {city}\nAnnual commission: {amount}"]
  rota:
    about: handle
    texts: ["{handle} works {shift} from the {city} call centre.", "rota | {shift} | {city} | {handle} | swaps with {other_handle}"]
  score:
    about: hotel
    revised: true
    texts: ["A mystery guest gave {hotel} {n} points on {date}.", "{date} inspection: {hotel}, score {n}"]
  lost: {about: booking, times: [0, 1], texts: ["Housekeeping found a charger after {booking} checked out.", "Wake-up call set for {booking}, {weekday}."]}
filler: ["{topic} {remark}.", "{colleague} says it {remark}.", "Front desk, {weekday}: it {remark}."]
noise: ["Any complaint about {grievance} should reach the general manager the same day.", "The {room} is on offer in {city} for bookings made by {date}.", "{other_hotel} has its fire drill on {weekday}."]
questions:
  - {path: [reservation], answer: room, texts: ["What kind of room is booking {booking} for?", "room type {booking}"]}
  - {path: [complaint, handle>rota], answer: shift, texts: ["Which shift does the person handling {complaint} work?", "Who is handling the {city} guest's complaint of {grievance} on a {stay}, and on which shift?"]}
  - {path: [complaint, booking>reservation, guest>loyalty], answer: tier, texts: ["What loyalty tier is the guest whose booking led to complaint {complaint}?", "A guest from {city} complained of {grievance} on a {stay}. What is their membership level?"]}
  - {path: [complaint, booking>reservation, agent>contract], answer: amount, texts: ["How much commission do we pay the agency that made the booking in {complaint}?", "What commission goes to the agency that booked the {stay} of the {city} guest who reported {grievance}?"]}
  - {path: [complaint, booking>reservation, hotel>property, gm>bio], answer: language, texts: ["What language does the manager of the hotel complained about in {complaint} speak?", "A {city} guest's {stay} was spoiled by {grievance}. What language does that hotel's manager speak?"]}
  - {path: [reservation, hotel>property, gm>bio], answer: city, texts: ["Where did the manager of the hotel where {guest} booked a {room} begin their career?", "In which town did the person who runs the hotel on booking {booking} first work?"]}
  - {path: [reservation, booking>complaint.booking, handle>rota], answer: city, texts: ["From which call centre is the complaint about the {room} booked for {guest} being handled?", "{guest} complained after staying at {hotel}. Where does the case owner work?"]}
  - {path: [complaint, booking>reservation, hotel>property], answer: n, texts: ["Which complaint concerns the bigger hotel, {complaint} or {complaint2}?", "Does the hotel in {complaint} have more rooms than the one in {complaint2}?"]}
  - {path: [reservation, guest>loyalty], answer: amount, texts: ["Who has more loyalty points, the guest on {booking} or the one on {booking2}?", "Compare the points of the guests on bookings {booking} and {booking2}."]}
  - {path: [complaint, booking>reservation, hotel>score], answer: n, pick: latest, texts: ["What is the most recent inspection score of the hotel behind complaint {complaint}?", "How did the hotel where a {city} guest had {grievance} on a {stay} score at its last inspection?"]}
  - {path: [reservation, hotel>score], answer: n, pick: earliest, texts: ["What did the hotel on booking {booking} score at its first inspection?", "Earliest score of the hotel where {guest} reserved a {room}?"]}
