# An event caterer: invoices, bookings, menus, dishes and venues, mostly in kitchen shorthand.
staffed: false
linked: true
things: {invoice: inv-99999, booking: EV99/9999|bk9999~, menu: <word>-99 0.8, dish: D999 0.6, supplier: company 0.8, venue: <Word> Hall|<Family> Barn 0.85, staff: person 0.94}
roles: {planner: staff, chef: staff, chaser: staff, boss: staff}
aliases: {staff: {mail: address}}
lists:
  event: [wedding, wake // funeral tea, awards dinner // awards night, product launch // launch, retirement do // retirement party]
  service: [buffet, plated // sit-down, canape, barbecue // BBQ]
  food: [lamb tagine, leek tart, hake bake, squash curry, duck confit]
  allergen: [sesame, celery, mustard, gluten, almonds, egg]
  season: [spring, summer, autumn, winter]
  kit: [full kitchen, two ovens, cold store only, field tent]
  ext: ["311", "324", "338", "346", "352", "367", "379", "385"]
  gear: [Chafing dishes, Hot boxes, Linen bags, Tea urns, Probes]
  chore: [need a scrub, go back on the van, came back short, live upstairs]
records:
  bill:
    about: invoice
    texts:
    - "Invoice {invoice}, dated {date}, is for catering booking {booking}. {amount} is due. {chaser} is chasing payment."
    - "From: {chaser.mail}\nSubject: {invoice} unpaid\n\nI am chasing {amount}, billed {date} for your booking {booking}. Kindly settle."
    - "ledger | {invoice} | raised {date} | booking {booking} | due {amount} | chased by {chaser.mail}"
  event:
    about: booking
    texts:
    - "We're doing a {service} {event} for a {city} client at {venue}, ref {booking}. Menu is {menu}, and {planner} is planning it."
    - "FUNCTION SHEET {booking}\nOccasion: {event}, {service}\nClient from: {city}\nVenue: {venue}\nMenu: {menu}\nPlanner: {planner.mail}"
    - "{planner}: i'm planning {booking}, the {city} lot's {event}. {service} at {venue}, they picked {menu} in the end"
  menu:
    about: menu
    texts:
    - "Our {season} menu {menu} was written by chef {chef} around main course {dish}. It sells at {n} a head."
    - "menu {menu} | {season} | main {dish} | {n} per head | chef {chef.mail}"
    - "chef {chef} has costed {menu} for {season}: {n} a head, with {dish} as the main. lighter than {other_menu}"
  dish:
    about: dish
    texts:
    - "Recipe {dish}, {food}, contains {allergen}. Order the ingredients from {supplier} and prep the day before."
    - "Dish: {dish} ({food})\nAllergen: {allergen}\nSupplier: {supplier}\nHold hot, label every tray"
    - "heads up, {dish} (the {food}) has {allergen} in it. everything for it comes from {supplier}"
  firm: {about: supplier, texts: ["{supplier} deliver from {city} every {weekday}. Their minimum order is {amount}, so batch things up.", "Supplier: {supplier}\nDepot: {city}\nDelivery: {weekday}\nMinimum order: {amount}"]}
  venue: {about: venue, texts: ["{venue} in {city} seats {n}. Facilities: {kit}. Our keyholder there is {staff}.", "{venue} | {city} | seats {n} | facilities: {kit} | keyholder {staff.mail}"]}
  who:
    about: staff
    texts:
    - "Find {staff} in the {city} office, on ext {ext} or at {staff.mail}. Line manager is {boss}."
    - "{staff} <{staff.mail}>\noffice: {city}\next: {ext}\nreports to: {boss.mail}"
    - "hi all, {staff} here ({staff.mail}), {city} office, ext {ext}. my manager is {boss}"
  count: {about: booking, revised: true, texts: ["{date}: headcount for {booking} is now {n} guests, taken by {staff}.", "{date} numbers update {booking} guests={n} taken_by={staff.mail}"]}
filler: ["{gear} {chore}.", "{gear} from {weekday} {chore}.", "Staff meal on {weekday} is {food}."]
noise: ["{other_staff} swapped {weekday}'s shift. {gear} {chore}.", "A {city} caller asked about a {event} but did not book.", "Parking at {other_venue} is tight."]
questions:
- {path: [event], answer: venue, texts: ["Where is {booking} held?", "Venue for the {city} client's {service} {event}?"]}
- {path: [dish], answer: allergen, texts: ["Any allergens in {dish}?", "What must we declare for {dish}?"]}
- {path: [bill, event], answer: menu, texts: ["Which menu did {invoice} bill for?", "What menu had the booking on {invoice}?"]}
- {path: [event, booking>bill.booking], answer: amount, texts: ["What's owed on {booking}?", "What did we invoice for the {city} {service} {event}?"]}
- {path: [menu, dish], answer: supplier, texts: ["Who supplies the main on {menu}?", "Who do we order from for the {season} menu by {chef}?"]}
- {path: [bill, event, planner>who], answer: ext, texts: ["{invoice} is disputed. What extension is the planner on?", "How do I ring the planner of the booking on {invoice}?"]}
- {path: [bill, event, venue], answer: n, texts: ["How many does the venue behind {invoice} seat?", "Capacity of the venue for the event billed on {invoice}?"]}
- {path: [event, menu, dish], answer: allergen, texts: ["Which allergen is in the main at the {city} {service} {event}?", "Allergens in the main course of {booking}'s menu?"]}
- {path: [event, menu, chef>who], answer: city, texts: ["Where is the chef who wrote {booking}'s menu based?", "Which office is the chef for the {city} {service} {event} in?"]}
- {path: [event, venue, staff>who], answer: ext, texts: ["We're locked out at {booking}. Keyholder's extension?", "Extension for the keyholder at the {city} {service} {event}'s venue?"]}
- {path: [menu, dish, firm], answer: amount, texts: ["Minimum order with the supplier of {menu}'s main?", "What's the least we can order for the main on {menu}?"]}
- {path: [event, booking>bill.booking, chaser>who], answer: boss, texts: ["Who manages the person chasing {booking}'s invoice?", "The {city} {service} {event} is unpaid. Who is the chaser's boss?"]}
- {path: [bill, event, menu, dish], answer: food, texts: ["What main course did {invoice} pay for?", "What's the main on the menu of the booking on {invoice}?"]}
- {path: [bill, event, venue, staff>who], answer: city, texts: ["Which office has the keys to the venue on {invoice}?", "{invoice} covers an event. Where does its venue's keyholder work?"]}
- {path: [event, menu, dish, firm], answer: weekday, texts: ["What day do ingredients for {booking}'s main arrive?", "When does the supplier for the {city} {service} {event}'s main deliver?"]}
- {path: [event, menu, chef>who, boss>who], answer: ext, texts: ["Extension of the manager of the chef behind {booking}'s menu?", "The {city} {service} {event} went badly. How do I ring the chef's boss?"]}
- {path: [bill, event, planner>who, boss>who], answer: city, texts: ["Where is the planner's manager for {invoice} based?", "Office of the boss of whoever planned the event on {invoice}?"]}
- {path: [event, menu], answer: n, texts: ["Which costs more a head, {booking} or {booking2}?", "Has {booking} or {booking2} the cheaper menu?"]}
- {path: [event, venue], answer: n, texts: ["Is {booking} or {booking2} in the bigger venue?", "Whose venue seats more, {booking}'s or {booking2}'s?"]}
- {path: [event, booking>count], answer: n, pick: latest, texts: ["Latest headcount for the {city} {service} {event}?", "How many are now coming to the {service} {event} for {city}?"]}
- {path: [bill, booking>count], answer: n, pick: earliest, texts: ["First headcount for the event on {invoice}?", "How many guests were first expected for {invoice}?"]}
- {path: [count, staff>who], answer: ext, pick: latest, texts: ["Extension of whoever took {booking}'s latest headcount?", "Who last updated numbers on {booking}? I need their extension."]}
