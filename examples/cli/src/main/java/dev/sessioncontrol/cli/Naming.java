package dev.sessioncontrol.cli;

import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.cli.Name.Place;
import dev.sessioncontrol.cli.Resolver.Match;
import dev.sessioncontrol.internal.RefText;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The words {@code [HARNESS] ID...} of a command.
 *
 * @param place the harness, if the first word is one, and the profile
 */
record Naming(Place place, List<String> ids) {
  static final String ONE = "[HARNESS] ID";
  static final String MANY = "[HARNESS] ID...";
  static final String HELP_FOR_READING =
      "An id as list shows it, or a unique start of one. The harness, such as codex or claude, may"
          + " be left out.";
  static final String HELP_FOR_CHANGING =
      HELP_FOR_READING + " A start is confirmed first: with --yes or no terminal, ids are whole.";
  static final String HELP_FOR_INPUT =
      " With -, ids come from standard input, an ID or HARNESS ID on each line.";

  private static final String FROM_INPUT = "-";
  private static final Pattern MISSPELT_HARNESS = Pattern.compile("\\D*|[g-z][a-z0-9-]*");

  /**
   * Tells the harness from the ids.
   *
   * @param startsWithHarness whether the first word can be nothing else
   */
  static Naming of(
      SessionControl control,
      List<String> words,
      @Nullable String profile,
      boolean startsWithHarness) {
    return !words.isEmpty() && (startsWithHarness || Place.isHarness(control, words.get(0)))
        ? new Naming(Place.of(words.get(0), profile), words.subList(1, words.size()))
        : new Naming(new Place(null, profile), words);
  }

  /** Returns the conversation of each id. If one is in doubt, it throws before anything is done. */
  List<Match> resolve(Resolver resolver) {
    if (ids.isEmpty()) {
      throw Cli.invalid("Missing required parameter: 'ID'. Name a conversation too.");
    }
    List<Match> matches = new ArrayList<>();
    for (String id : ids) {
      Name name = new Name(place, id);
      Optional<Match> match = resolver.resolve(name);
      if (match.isEmpty() && matches.isEmpty() && mayStartWithHarness()) {
        // The library says that there is no such harness, and which ones there are.
        Place misspelt = Place.of(id, place.profile());
        return new Naming(misspelt, ids.subList(1, ids.size())).resolve(resolver);
      }
      matches.add(match.orElseThrow(() -> resolver.notFound(name)));
    }
    return matches;
  }

  /** Does the same, and takes {@code -} for the lines of standard input. */
  List<Match> resolveWithInput(Resolver resolver, SessionControl control, Terminal terminal) {
    if (!ids.contains(FROM_INPUT)) {
      return resolve(resolver);
    }
    if (ids.size() > 1) {
      throw Cli.invalid("Give ids, or - to read them from standard input, not both.");
    }
    String input = new Keyboard(terminal).rest();
    if (input.isBlank()) {
      terminal.hint("Standard input names no conversation.");
    }
    return input
        .lines()
        .filter(line -> !line.isBlank())
        .map(line -> nameIn(line, control))
        .map(name -> resolver.resolve(name).orElseThrow(() -> resolver.notFound(name)))
        .toList();
  }

  private boolean mayStartWithHarness() {
    return ids.size() > 1 && MISSPELT_HARNESS.matcher(ids.get(0)).matches();
  }

  /** An id may hold a space, so a line is split only after a harness. */
  private Name nameIn(String line, SessionControl control) {
    List<String> words = RefText.split(line);
    if (words.size() < 2 || !Place.isHarness(control, words.get(0))) {
      return new Name(place, line.strip());
    }
    Place own = Place.of(words.get(0), place.profile());
    if (place.harness() != null && !place.harness().equals(own.harness())) {
      throw Cli.invalid(
          "The command names " + place.harness() + ", but its input names " + own.harness() + ".");
    }
    return new Name(own, words.get(1));
  }
}
