package dev.sessioncontrol.core.faults;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.WhenBusy;
import java.time.Duration;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;

/** One mutation of the run: its seeded script, and a record of what really happened to it. */
final class Call {
  /** What the door does to the store. */
  enum Work {
    ALL,
    NOTHING,
    HALF,
    ALL_AFTER_THE_CALL_HAS_RETURNED,
    THE_NEIGHBOUR_INSTEAD,
    THE_NEIGHBOUR_TOO
  }

  /** What the door says, whatever it did. */
  enum Answer {
    OK,
    REFUSES,
    UNREACHABLE,
    HANGS,
    DIES,
    MISSES_A_CLASS,
    IS_INTERRUPTED;

    boolean isSilent() {
      return this != OK && this != REFUSES && this != UNREACHABLE;
    }
  }

  /** What is wrong with the store, before or after the door. */
  enum Store {
    SOUND,
    LOCKED_BEFORE,
    CORRUPT_BEFORE,
    LOCKED_AFTER,
    CORRUPT_AFTER
  }

  static final int FAMILIES = 4;

  final String name;
  final SessionVerb verb;
  final HarnessId harness;
  final String target;
  final String neighbour;
  final WhenBusy whenBusy;
  final Work work;
  final Answer answer;
  final Store store;
  final long luck;

  /** The whole store when this call first and last looked, or null if it never did. */
  Map<String, Conversation> atFirst;

  Map<String, Conversation> atLast;
  final Set<String> written = new TreeSet<>();

  /** The other calls whose doors were open together with this one's. */
  final Set<Call> beside = new HashSet<>();

  final Thread caller = Thread.currentThread();
  int timesSent;
  boolean landsLater;

  Call(String name, SessionVerb verb, HarnessId harness, Random random) {
    this.name = name;
    this.verb = verb;
    this.harness = harness;
    int family = random.nextInt(FAMILIES);
    target = verb == SessionVerb.NEW ? "new " + name : family + (random.nextBoolean() ? "" : "/a");
    neighbour = Integer.toString((family + 1) % FAMILIES);
    whenBusy = random.nextBoolean() ? WhenBusy.REFUSE : WhenBusy.PROCEED;
    answer = pick(random, Answer.values(), 3);
    store = pick(random, Store.values(), 15);
    Work picked = pick(random, Work.values(), 3);
    work = isPossible(picked) ? picked : Work.NOTHING;
    luck = random.nextLong();
  }

  /** Leaves out what no reading back could tell: see the limits in docs/ide.md. */
  private boolean isPossible(Work picked) {
    return answer != Answer.UNREACHABLE
        && switch (picked) {
          case ALL, NOTHING -> true;
          case HALF -> verb != SessionVerb.NEW;
          case ALL_AFTER_THE_CALL_HAS_RETURNED -> answer.isSilent();
          case THE_NEIGHBOUR_INSTEAD, THE_NEIGHBOUR_TOO ->
              verb != SessionVerb.NEW && verb != SessionVerb.RESET;
        };
  }

  /** The first choice is the sound one, and has some further lots. */
  static <T> T pick(Random random, T[] choices, int furtherLots) {
    return choices[Math.max(0, random.nextInt(choices.length + furtherLots) - furtherLots)];
  }

  /** The title is unique, and so also tells the harness which call this is. */
  SessionMutation mutation() {
    return SessionMutation.builder(harness)
        .session(verb == SessionVerb.NEW ? null : target)
        .title(name)
        .whenBusy(whenBusy)
        .timeout(answer == Answer.HANGS ? Duration.ofMillis(30) : null)
        .build();
  }

  /** Returns whether the harness applies this verb to an id: the target, or one of its children. */
  boolean concerns(String id) {
    boolean takesChildren = verb != SessionVerb.RENAME && verb != SessionVerb.RESET;
    return id.equals(target) || (takesChildren && id.startsWith(target + "/"));
  }

  boolean watches(String id) {
    return concerns(id) || id.equals(neighbour);
  }

  @Override
  public String toString() {
    return "%s: %s %s:%s, door does %s and %s, store %s, wrote %s"
        .formatted(name, verb, harness, target, work, answer, store, written);
  }
}
