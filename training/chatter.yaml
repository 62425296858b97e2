# What every domain shares: plain values, padding, and notes that mention a thing and answer nothing.
lists:
  city: [Leeds, Porto, Gdansk, Tampere, Austin, Osaka, Nairobi, Lyon, Bergen, Cork, Graz, Perth, Quito, Pune, Tartu, Reno, Halifax, Ghent, Malmö, Turin]
  weekday: [Monday, Tuesday, Wednesday, Thursday, Friday]
people:
  - "{it} will be out of the office from {date} for {n} days."
  - "Thanks to {it} for organising the team lunch on {weekday}."
  - "{it} completed the annual security awareness course on {date}."
  - "Parking permit renewed for {it}. It runs for {n} months."
  - "Newsletter sign-up received from {it} on {date}."
  - "{it} asked whether the {city} office is open on {weekday}."
things:
  - "Reminder: the paperwork for {it} has been moved to the archive."
  - "Somebody left a printout about {it} in the meeting room on {weekday}."
  - "The spelling of {it} was corrected in the index on {date}. Nothing else changed."
  - "Routine check of {it} on {date}: no remarks."
  - "{it} appears in the quarterly export, row {n}."
filler:
  - This record is kept under the standard retention schedule.
  - Please do not reply to automated notifications.
  - All times are given in local time unless stated otherwise.
  - Questions about this process should go to the shared mailbox.
  - The usual terms and conditions apply.
  - A copy has been filed with the back office for the audit trail.
  - No further action is needed at this stage.
  - Staff are reminded to keep personal data out of free-text fields.
  - The figures are provisional until the month has been closed.
  - Any change must be confirmed in writing by both sides.
  - The team reviewed open items and agreed to keep the present schedule.
  - Access to the building is by badge outside working hours.
  - Earlier drafts of this text should be disregarded.
  - Where two clauses conflict, the more specific one prevails.
  - Training material is being updated to reflect the new workflow.
  - Capacity was discussed at length, and no decision was taken.
  - The next review is planned for the following quarter.
  - This message may contain confidential information and is meant for its addressee alone.
  - Attachments were scanned and found to be clean.
  - Costs are shown before tax and may be subject to rounding.
  - Feedback from the last survey was broadly positive, though response rates fell.
  - Each department remains responsible for the accuracy of its own entries.
  - Planned maintenance may make the portal slow over the weekend.
  - Nothing in this section limits any right that the law provides.
  - The minutes of the previous meeting were approved without amendment.
  - Managers should make sure that handover notes are complete before leave begins.
  - Requests are handled in the order in which they arrive.
  - Headings are for convenience and do not affect the meaning.
  - A summary will be circulated once everyone has had a chance to comment.
  - Health and safety rules apply to visitors as they do to employees.
# For staffed domains.
frames:
  - "From: {colleague}\nDate: {date}\nSubject: Re: {weekday}\n\n{body}"
  - "{date} - {colleague}: {body}"
  - "{body}\n\nRegards,\n{colleague}"
office:
  - "Copied to {colleague} for information."
  - "{colleague} is covering until {weekday}."
  - "Allow {n} days for a reply."
  - "{colleague} looked this over and had {n} small comments."
  - "The running total is {amount}."
  - "Ask {colleague} if anything is unclear."
  - "Last touched {date}."
  - "There are {n} items still in the queue."
dead_ends:
  - "Finance: please set aside {amount} for {it} until further notice."
  - "Scanned post for {it}, {n} pages, filed by {colleague}."
  - "{colleague} asked about the {word} question on {it}. No answer yet."
  - "Re {it}: the {word} field is still blank in the system."
  - "Spot check {date}. {it} was sampled and the file is in order."
  - "{it} - chased on {weekday}, left a voicemail"
  - "Handing {it} over to {colleague} while I am away."
  - "Duplicate entry for {it} removed on {date}; see the original for the {word} details."
  - "We expect {it} to be wrapped up within {n} weeks."
  - "Note to self: bring up {it} at the {city} meeting."
# Said within a record, of another thing of a kind that the record names.
asides:
  - "{it} is unrelated."
  - "{it} was ruled out."
  - "{it} was considered, but rejected."
  - "We first thought of {it}, which turned out to be wrong."
  - "{it} does not apply here."
  - "{it} is a different matter."
  - "{it} was withdrawn."
  - "{it} was suggested, though nothing came of it."
  - "(Originally entered as {it}, in error.)"
  - "At first this was put down to {it}."
  - "An earlier one, {it}, is closed."
  - "This has nothing to do with {it}."
  - "Do not mix this up with {it}."
  - "See also {it}."
  - "Compare {it}."
  - "It comes after {it} in the queue."
  - "Last time it was {it}."
  - "{it} is no longer involved."
  - "{it} was suspected and then cleared."
  - "For background, there is {it}."
  - "Any mention of {it} is a mistake."
  - "{it} was declined."
