package dev.sessioncontrol.opencodeclient.internal;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** OpenCode, or a program that is built from it, with all in which they differ. */
@SuppressWarnings("ImmutableEnumChecker") // The collections are unmodifiable.
public enum Product {
  OPENCODE(HarnessId.OPENCODE, "OpenCode", "build", 0, List.of("1.19.5", "2.2.5"), Map.of()),

  /** Its version 7 has the tables and the routes of OpenCode's version 1. */
  KILO(
      HarnessId.KILO,
      "Kilo",
      "code",
      7,
      List.of("7.7.9"),
      Map.of(
          "TELEMETRY_LEVEL", "off",
          "DISABLE_PRESENCE", "1",
          // Else it uploads what it creates or imports, and may let the cloud control it.
          "DISABLE_SESSION_INGEST", "1",
          "DISABLE_PROJECT_CONFIG", "1",
          "NO_DAEMON", "1"),
      Habit.FORKS_SUBAGENTS,
      Habit.ADDS_UP_COSTS,
      Habit.SCHEDULES_TURNS,
      Habit.COPIES_TO_CLOUD,
      Habit.JOINS_A_DAEMON);

  /** What a product does that OpenCode does not. */
  public enum Habit {
    /** Its fork copies subagents too, and puts the new ids for the old ones in every text. */
    FORKS_SUBAGENTS,
    /** It adds the cost of a subagent to the message that called it. */
    ADDS_UP_COSTS,
    /** It runs a folder's scheduled prompts in any process that opens that folder. */
    SCHEDULES_TURNS,
    /** It copies the sessions of a signed-in user to the vendor. */
    COPIES_TO_CLOUD,
    /** Its terminal interface joins a running daemon, whichever database that has. */
    JOINS_A_DAEMON
  }

  private final HarnessId id;
  private final String title;
  private final String usualAgent;
  private final int oldestMajor;
  private final List<String> testedVersions;
  private final Map<String, String> switches;
  private final Set<Habit> habits;

  Product(
      HarnessId id,
      String title,
      String usualAgent,
      int oldestMajor,
      List<String> testedVersions,
      Map<String, String> switches,
      Habit... habits) {
    this.id = id;
    this.title = title;
    this.usualAgent = usualAgent;
    this.oldestMajor = oldestMajor;
    this.testedVersions = testedVersions;
    this.switches = switches;
    this.habits = Set.of(habits);
  }

  public HarnessId id() {
    return id;
  }

  public SessionRef ref(String session) {
    return SessionRef.of(id, session);
  }

  /** Returns the name of its command, of its folders and files, and of its server's usual user. */
  public String word() {
    return id.value();
  }

  /** Returns the whole name of one of its variables, such as {@code KILO_DB} for {@code DB}. */
  public String variable(String ending) {
    return word().toUpperCase(Locale.ROOT) + "_" + ending;
  }

  /** Returns the agent that takes a prompt which names none. */
  public String usualAgent() {
    return usualAgent;
  }

  public String databaseName() {
    return word() + ".db";
  }

  /** Returns the major version below which a program or a server is not taken for this product. */
  public int oldestMajor() {
    return oldestMajor;
  }

  /** Returns one for each of OpenCode's generations that it has, from the first on. */
  public List<String> testedVersions() {
    return testedVersions;
  }

  public boolean hasGeneration2() {
    return testedVersions.size() > 1;
  }

  /** Returns the variables that keep a run of our own to the one thing that it is asked. */
  public Map<String, String> quietVariables() {
    Map<String, String> variables = new HashMap<>();
    variables.put(variable("DISABLE_AUTOUPDATE"), "1");
    variables.put(variable("DISABLE_MODELS_FETCH"), "1");
    switches.forEach((ending, value) -> variables.put(variable(ending), value));
    return variables;
  }

  public boolean has(Habit habit) {
    return habits.contains(habit);
  }

  /** Returns its name, as people call it. */
  @Override
  public String toString() {
    return title;
  }
}
