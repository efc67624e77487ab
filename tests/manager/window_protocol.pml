/* The window protocol: two groups compete for the one window of a switch.
 *
 * The NICs follow rtl-sim/nic/lease.cpp and group.cpp, and the manager driver/manager/group_manager.cpp. Every
 * collective needs the window. A member's first Ask stands for its Joined too.
 *
 * Checked: nothing blocks for ever, no slot is overwritten, only the holder uses the window, members agree on
 * every collective, and the window is free in the end. Each BUG_ macro breaks one rule.
 */

#ifndef MEMBERS
#define MEMBERS 2 /* of group 0; group 1 has two */
#endif
#ifndef CALLS
#define CALLS 3 /* collectives of group 0, which can thus lose the window and win it back */
#endif
#ifndef OTHER_CALLS
#define OTHER_CALLS 1 /* of group 1; at most CALLS */
#endif
#ifndef RETRY_CALLS
#define RETRY_CALLS 1
#endif
#define SLOTS 2
#define SEGMENTS 3 /* of a collective: more than the ring holds, and each starts at another position */

#ifdef BUG_SPARE_CREDIT
#define CREDITS (SLOTS + 1)
#else
#define CREDITS SLOTS
#endif

#define NICS (MEMBERS + 2)
#define NOBODY 2
#define group_of(nic) ((nic) >= MEMBERS)
#define first_of(group) ((group) * MEMBERS)
#define size_of(group) ((group) -> 2 : MEMBERS)
#define last_of(group) (first_of(group) + size_of(group) - 1)
#define calls_of(group) ((group) -> OTHER_CALLS : CALLS)
#define call(group, sequence) ((group) * CALLS + (sequence))

mtype = { Ask, Activity, Left, Answer, Recall, Resume, Granted, Refused }

chan requests[NICS] = [3] of { mtype, byte, bit }; /* sequence or started; busy */
chan notices[NICS] = [3] of { mtype, bit };        /* holds the window */

/* ---- The switch. Each port has a ring, which the same member of either group fills. */

#define port_of(nic) ((nic) - first_of(group_of(nic)))
#define slot(port, segment) slots[(port) * SLOTS + (segment) % SLOTS]
#define tag(group, segment) (1 + 2 * (segment) + (group))
#define arrived(group, port) (port >= size_of(group) || slot(port, results[group]) == tag(group, results[group]))

byte slots[3 * SLOTS];
byte results[2]; /* sent down; each member takes them when it will */
byte holder = NOBODY;

inline combine(group) {
  d_step {
    arrived(group, 0) && arrived(group, 1) && arrived(group, 2);
    slot(0, results[group]) = 0;
    slot(1, results[group]) = 0;
    slot(2, results[group]) = 0;
    results[group]++
  }
}

active proctype Switch() {
end:
  do
  :: combine(0)
  :: combine(1)
  od
}

/* ---- The NICs. */

mtype verdicts[2 * CALLS];

inline settle(verdict) {
  bool members_agree = verdicts[call(group, sequence)] == 0 || verdicts[call(group, sequence)] == verdict;
  assert(members_agree);
  verdicts[call(group, sequence)] = verdict;
  sequence++
}

#define running (received < started * SEGMENTS)
#ifdef BUG_IGNORES_RECALL
#define has_turn (sequence < calls_of(group) && !asking)
#else
#define has_turn (sequence < calls_of(group) && !asking && !recalled)
#endif

active [NICS] proctype Nic() {
  byte me = _pid - 1;
  bit group = group_of(me);
  byte sequence, started, refused_until, sent, received;
  bit holds, asking, recalled, keeps;

  do
  :: d_step { has_turn && sequence < refused_until -> settle(Refused) }
  :: d_step { has_turn && sequence >= refused_until && holds -> settle(Granted); started++ }
  :: d_step { has_turn && sequence >= refused_until && !holds -> requests[me] ! Ask, sequence, 0; asking = true }
  :: d_step {
       notices[me] ? [Answer, _] -> notices[me] ? Answer, holds;
       asking = false;
       if
       :: holds -> settle(Granted); started++
       :: else -> refused_until = sequence + RETRY_CALLS; settle(Refused)
       fi
     }
  :: atomic {
       notices[me] ? Recall, _ -> recalled = true;
       if
       :: requests[me] ! Activity, started, running
       :: me == first_of(group) -> requests[me] ! Activity, started, true /* not idle for long enough */
       fi
     }
  :: d_step { notices[me] ? [Resume, _] -> notices[me] ? Resume, keeps; holds = holds && keeps; keeps = 0; recalled = false }
  :: d_step {
       sent < started * SEGMENTS && sent < received + CREDITS;
       bool window_is_held = holder == group;
       assert(window_is_held);
       bool slot_is_free = slot(port_of(me), sent) == 0;
       assert(slot_is_free);
       slot(port_of(me), sent) = tag(group, sent);
       sent++
     }
  :: d_step { received < results[group] -> received++ }
  :: atomic { sequence == calls_of(group) && !running -> requests[me] ! Left, started, 0; break }
  od;
end:
  do
  :: notices[me] ? _, _
  od
}

/* ---- The manager. */

mtype decisions[2 * CALLS];
byte owed[2 * CALLS]; /* members that have yet to ask */
byte waiting[NICS];   /* 1 + the sequence number of an unanswered Ask */
byte reported[NICS];  /* started */
bit gone[NICS], due[NICS];
byte left[2], replies_due;
bit busy;
hidden byte each, other, key, count, recallable;
hidden mtype kind;

/* With two groups, a take-over involves both. */
#define in_take_over (replies_due > 0)

inline decide(group) {
  if
  :: holder == NOBODY -> holder = group
  :: else
  fi;
  decisions[key] = (holder == group -> Granted : Refused);
  owed[key] = size_of(group) - left[group]
}

/* Leaves `recallable` true if the holder may be recalled. */
inline can_recall_holder() {
  recallable = true;
  for (other : 0 .. CALLS - 1) { recallable = recallable && decisions[call(holder, other)] != Granted }
}

inline tell_holder(victim, notice, keeps) {
  for (other : first_of(victim) .. last_of(victim)) {
    if
    :: gone[other]
    :: else ->
       notices[other] ! notice, keeps;
       due[other] = notice == Recall;
       replies_due = replies_due + due[other]
    fi
  }
}

inline serve(group, may_claim) {
  for (each : first_of(group) .. last_of(group)) {
    if
    :: waiting[each] && !in_take_over ->
       key = call(group, waiting[each] - 1);
       recallable = false;
       if
       :: may_claim && !decisions[key] && holder == 1 - group -> can_recall_holder()
       :: else
       fi;
       if
       :: recallable -> tell_holder(holder, Recall, 0)
       :: else ->
          if
          :: !decisions[key] -> decide(group)
          :: else
          fi;
          notices[each] ! Answer, decisions[key] == Granted;
          waiting[each] = 0;
          owed[key]--;
#ifdef BUG_FORGETS_REFUSAL
          owed[key] = (decisions[key] == Refused -> 0 : owed[key]);
#endif
          decisions[key] = (owed[key] == 0 -> 0 : decisions[key])
       fi
    :: else
    fi
  }
}

inline finish_take_over(victim) {
  for (other : first_of(victim) .. last_of(victim)) {
    busy = busy || waiting[other] || reported[other] != reported[first_of(victim)]
  }
  for (other : first_of(victim) .. last_of(victim)) { reported[other] = (gone[other] -> reported[other] : 0) }
#ifdef PROBE_TAKE_BACK
  bool nothing_is_taken_back = busy || left[victim] > 0 || victim == 0 || results[0] == 0;
  assert(nothing_is_taken_back);
#endif
  holder = (!busy || left[victim] == size_of(victim) -> NOBODY : holder);
  busy = false;
  tell_holder(victim, Resume, holder == victim);
  serve((1 - victim), false);
  serve(victim, true)
}

active proctype Manager() {
  byte from;
  bit flag;
end:
  do
  :: atomic {
       if
       :: nempty(requests[0]) -> from = 0
       :: nempty(requests[1]) -> from = 1
       :: nempty(requests[2]) -> from = 2
       :: nempty(requests[3]) -> from = 3
#if MEMBERS == 3
       :: nempty(requests[4]) -> from = 4
#endif
       fi;
       d_step {
         requests[from] ? kind, count, flag;
         if
         :: kind == Ask -> waiting[from] = 1 + count; serve(group_of(from), true)
         :: else ->
            reported[from] = count;
#ifndef BUG_TAKES_FROM_RUNNING
            busy = busy || flag;
#endif
            gone[from] = kind == Left;
            left[group_of(from)] = left[group_of(from)] + gone[from];
            if
            :: due[from] ->
               due[from] = false;
               replies_due--;
               if
               :: !in_take_over -> finish_take_over(group_of(from))
               :: else
               fi
            :: !due[from] && !in_take_over && holder == group_of(from) && left[holder] == size_of(holder) ->
               holder = NOBODY
            :: else
            fi
         fi;
         from = 0;
         flag = 0
       }
     }
  :: timeout ->
     bool nobody_is_stuck = left[0] == size_of(0) && left[1] == size_of(1);
     assert(nobody_is_stuck);
     bool window_is_free = holder == NOBODY;
     assert(window_is_free);
     break
  od
}
