description: A new document on every turn and a one-line reply, so nearly all of the time is prefill.
system: >-
  You sort the mail of a small manufacturer. Put each document in one class: invoice, complaint, contract, job
  application, safety report or other. Reply with the class, a colon, and a reason of at most twenty words.
max_tokens: 32
turns:
  - user: |
      Classify this document.

      To the accounts department. Below is the statement for the castings delivered on the fourth and the eighteenth
      of last month, under your order 7731. The first delivery was 240 pump housings in grey iron at 18.40 each. The
      second was 90 flanges in ductile iron at 11.25 each, and one replacement pattern at 640.00, as agreed by
      telephone after the old pattern split. Carriage for both is 210.00. We have credited 73.60 for the four housings
      that your inspector returned with blow holes. The total before tax is 6,204.90. Payment is due thirty days from
      the date above, and two per cent may be taken off if it reaches us within ten. Please note that our bank has not
      changed, whatever you may have been told by email, and quote the statement number with your payment. The pallets
      remain our property, and the driver will collect them with the next delivery.
    reply: "invoice: it lists goods delivered with their prices, a total and a date for payment."
  - user: |
      Classify this document.

      I am writing for the third time about the irrigation pump that we bought from you in April. It ran well for six
      weeks and then began to leak at the shaft. Your fitter came, changed the seal, and told us that the trouble would
      not return. It returned in nine days, in the driest week of the year, and we carried water to four thousand young
      trees by tractor. Since then I have telephoned five times. Twice I was promised a call back, and once I was told
      that sand in our well is to blame, although your own salesman tested that well before he chose the model. We have
      been customers for twenty years, and I would rather not involve anyone else. I expect either a new pump or our
      money by the end of the month, and I would like to hear from a person who is able to decide which it will be.
    reply: "complaint: a customer describes a pump that failed twice and demands a replacement or a refund."
  - user: |
      Classify this document.

      At about ten past two on the late shift, a sling parted while a machined casing of some 300 kilograms was being
      lifted from the boring mill. The casing fell half a metre onto the table and rolled against the guard. The
      operator was standing clear and was not hurt. An apprentice who was walking behind the machine stepped back,
      tripped over an air line and bruised her wrist; she was seen by the first aider and finished the shift. The sling
      was within its date, but it had been passed over a sharp edge with no sleeve, and the cut is plain to see. All
      slings in the bay have been withdrawn for inspection. We recommend that sleeves be kept at every hoist, that the
      walkway behind the mill be closed during lifts, and that air lines be hung from reels. The foreman will report
      on each of these at the next monthly meeting.
    reply: "safety report: it records a dropped load, a minor injury, the cause and what should change."
  - user: |
      Classify this document.

      The supplier shall keep in stock not less than eight weeks' use of each part named in the schedule, and shall
      deliver within three working days of a written call. Prices are fixed for twelve months from the date of
      signing. After that, either party may ask for a review once a year, and no rise shall exceed the change in the
      published index for steel. Title passes on payment, and risk passes on delivery. Drawings and gauges lent by the
      buyer remain the buyer's property, and shall not be shown to any third party. Neither party is liable for delay
      caused by fire, flood or an act of government, provided that it tells the other within five days. This agreement
      runs for three years, and then continues until one party gives six months' notice. Any dispute shall go first to
      the two managing directors, and then to a single arbitrator.
    reply: "contract: it sets out the duties of a supplier and a buyer, with a term and notice."
  - user: |
      Classify this document.

      I saw your notice for a maintenance electrician at the technical college, where I teach one evening a week. For
      the past seven years I have worked at a dairy, looking after the bottling lines, two boilers and a cold store. I
      can find faults in motor drives and programmable controllers, and last year I planned and led the rewiring of the
      main switch room without losing a day of production. Before that I served my time with a firm that installed
      lifts. I hold the current certificates for inspection and testing, and a licence for fork trucks. The dairy is
      moving to the coast in the spring and my family would like to stay here. I am used to shifts and to being called
      out at night. I could start with a month's notice, and my present manager has said that she will gladly speak
      for me.
