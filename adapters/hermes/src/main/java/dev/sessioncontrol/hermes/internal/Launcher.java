package dev.sessioncontrol.hermes.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.process.Command;
import dev.sessioncontrol.host.internal.process.Program;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Builds commands that make Hermes work on one home and no other. */
final class Launcher {
  private static final int LARGEST_SETTINGS = 1024 * 1024;
  private static final Pattern HOME_LINE =
      Pattern.compile(
          "(?m)^\\h*(?:export\\h+)?HERMES_HOME\\h*=\\h*(['\"]?)(.*?)\\1(?:\\h+#.*)?\\h*$");

  private final HarnessContext context;
  private final Program program;
  private final HermesHome home;
  private final boolean namesProfile;

  private Launcher(HarnessContext context, Program program, HermesHome home) {
    this.context = context;
    this.program = program;
    this.home = home;
    this.namesProfile = flagLeadsHome();
  }

  /**
   * Returns a launcher, unless Hermes would end up in another home. A cloned profile has the same
   * ids, so reading back afterwards would be too late.
   */
  static Launcher of(HarnessContext context, HermesHome home) {
    Launcher launcher = new Launcher(context, program(context), home);
    launcher.checkEnvFile();
    launcher.checkStickyProfile();
    return launcher;
  }

  static Program program(HarnessContext context) {
    return Program.locate(context, "hermes", "SUPERCODE_HERMES_BIN");
  }

  HermesHome home() {
    return home;
  }

  /** Returns a command that runs in the home, so that no project's own settings apply to it. */
  Command command(List<String> arguments) {
    Map<String, String> environment = new HashMap<>(context.environment());
    environment.put(HermesHome.VARIABLE, variable().toString());
    return new Command(program, withProfile(arguments), environment, home.folder());
  }

  /** Starts the command that carries a conversation on in a terminal. */
  ResumeCommand.Builder resume(SessionRow row) {
    // The variable and the reference's profile lead to the conversation, as they did here.
    Path given = home.profile() == null ? home.folder() : variable();
    return program
        .resume(row)
        .arguments(withProfile(List.of("chat", "--resume=" + row.ref().id())))
        .environment(Map.of(HermesHome.VARIABLE, given.toString()));
  }

  /** Returns the command as text that reaches this same home when it is pasted. */
  String narrate(Command command) {
    boolean isUsual =
        namesProfile
            && HermesHome.locate(context, Optional.empty(), Optional.empty())
                .filter(usual -> usual.root().equals(home.root()))
                .isPresent();
    return isUsual
        ? command.line()
        : HermesHome.VARIABLE
            + "="
            + ShellWords.quote(variable().toString())
            + " "
            + command.line();
  }

  private List<String> withProfile(List<String> arguments) {
    return namesProfile
        ? Stream.concat(Stream.of("-p", home.name()), arguments.stream()).toList()
        : arguments;
  }

  private Path variable() {
    return namesProfile ? home.root() : home.folder();
  }

  /**
   * The profile flag beats the sticky profile. But for a home anywhere inside the platform's own,
   * Hermes looks the name up in the platform's.
   */
  private boolean flagLeadsHome() {
    Path root = Folders.real(home.root());
    boolean nested =
        HermesHome.platformHome(context)
            .map(Folders::real)
            .filter(platform -> root.startsWith(platform) && !root.equals(platform))
            .isPresent();
    return !nested
        && !new HermesHome(home.root(), null).isUnderProfiles()
        && HermesHome.isProfileName(home.name())
        && home.isUnderProfiles() != home.name().equals(HermesHome.DEFAULT);
  }

  /** Hermes loads the file over its environment, after it has chosen the profile. */
  private void checkEnvFile() {
    Path file = home.folder().resolve(".env");
    Set<String> harmless =
        new HashSet<>(List.of(home.folder().toString(), Folders.real(home.folder()).toString()));
    boolean redirects =
        HOME_LINE
            .matcher(StoreFiles.readText(file, LARGEST_SETTINGS).orElse(""))
            .results()
            .anyMatch(line -> !harmless.contains(line.group(2).replaceFirst("/$", "")));
    if (redirects) {
      throw redirectedBy(file, "Remove its HERMES_HOME line, or configure the home that it names.");
    }
  }

  /** Without the flag, Hermes trusts the variable only if it names a folder of profiles' own. */
  private void checkStickyProfile() {
    if (namesProfile || home.isUnderProfiles()) {
      return;
    }
    Path file = HermesHome.platformHome(context).orElseThrow().resolve("active_profile");
    String sticky = StoreFiles.readText(file, LARGEST_SETTINGS).orElse("").strip();
    if (!sticky.isEmpty() && !sticky.equals(HermesHome.DEFAULT)) {
      throw redirectedBy(file, "Run `hermes profile use default` first.");
    }
  }

  private SessionControlException redirectedBy(Path file, String nextStep) {
    return SessionControlException.of(
        Reason.DOOR_FAILED,
        file + " may send Hermes to another home than " + home.folder() + ". " + nextStep);
  }
}
