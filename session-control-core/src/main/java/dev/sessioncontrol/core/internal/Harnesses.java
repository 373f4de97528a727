package dev.sessioncontrol.core.internal;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.internal.AdapterFaults;
import dev.sessioncontrol.internal.BuiltIn;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Collectors;

/** The adapters of one control, opened, and the doors that each has. */
final class Harnesses implements AutoCloseable {
  record Opened(HarnessAdapter adapter, HarnessContext context, Harness harness) {
    HarnessId id() {
      return context.harness();
    }
  }

  private final Map<HarnessId, Opened> opened = new TreeMap<>();

  Harnesses(Iterable<HarnessAdapter> adapters, Function<HarnessId, HarnessContext> contexts) {
    for (HarnessAdapter adapter : withoutLatecomers(loaded(adapters))) {
      Opened twin = opened.get(adapter.id());
      if (twin != null) {
        close();
        throw Checks.badArgument(
            "Both %s and %s are adapters for %s. Choose one with the builder's adapters method."
                .formatted(
                    twin.adapter().getClass().getName(),
                    adapter.getClass().getName(),
                    adapter.id()));
      }
      HarnessContext context = contexts.apply(adapter.id());
      opened.put(adapter.id(), new Opened(adapter, context, open(adapter, context)));
    }
  }

  /** Leaves out our adapter for an id that somebody's own had first. */
  private static List<HarnessAdapter> withoutLatecomers(List<HarnessAdapter> adapters) {
    Set<HarnessId> taken =
        adapters.stream()
            .filter(Harnesses::hadItsIdFirst)
            .map(HarnessAdapter::id)
            .collect(Collectors.toSet());
    return adapters.stream()
        .filter(adapter -> !taken.contains(adapter.id()) || hadItsIdFirst(adapter))
        .toList();
  }

  /** An adapter that fails here is reported when it is asked for its doors. */
  private static boolean hadItsIdFirst(HarnessAdapter adapter) {
    try {
      return BuiltIn.hadItsIdFirst(adapter);
    } catch (RuntimeException | LinkageError e) {
      return false;
    }
  }

  /** One that fails before it can say which harness it is for gets a made-up id. */
  private static List<HarnessAdapter> loaded(Iterable<HarnessAdapter> adapters) {
    List<HarnessAdapter> loaded = new ArrayList<>();
    AtomicInteger broken = new AtomicInteger();
    Services.visit(
        adapters.iterator(),
        adapter -> {
          requireNonNull(adapter.id(), "id");
          loaded.add(adapter);
          return true;
        },
        fault ->
            loaded.add(
                new BrokenAdapter(
                    HarnessId.of("broken-adapter-" + broken.incrementAndGet()), fault)));
    return loaded;
  }

  private static Harness open(HarnessAdapter adapter, HarnessContext context) {
    try {
      return requireNonNull(adapter.open(context), "harness");
    } catch (RuntimeException | LinkageError e) {
      return new BrokenAdapter(context.harness(), e);
    }
  }

  List<Opened> all() {
    return List.copyOf(opened.values());
  }

  /** Refuses if there is no adapter at all, since an empty list would pass for an empty history. */
  List<Opened> askedBy(SessionQuery query) {
    if (opened.isEmpty() && query.harnesses().isEmpty()) {
      throw SessionControlException.of(
          Reason.NO_ADAPTER,
          "No adapter is loaded, so no conversation can be found. Depend on session-control-all or"
              + " on an agent's adapter. If one is there, keep its META-INF/services file, or give"
              + " it to the builder's adapters method.");
    }
    List<Opened> asked =
        query.harnesses().isEmpty()
            ? all()
            : query.harnesses().stream().map(this::require).toList();
    for (Opened each : asked) {
      if (query.missingCwd() && each.context().endpoint().isPresent()) {
        throw SessionControlException.of(
            Reason.BAD_ARGUMENT,
            each.id()
                + " is read through a server, whose folders may be on another disk, so there is no"
                + " telling which are gone.");
      }
    }
    return asked;
  }

  Opened require(HarnessId harness) {
    Opened found = opened.get(harness);
    if (found != null) {
      return found;
    }
    checkKnown(harness);
    throw SessionControlException.of(
        Reason.NO_ADAPTER,
        "No adapter for " + harness + " is loaded. Adapters here: " + opened.keySet() + ".");
  }

  /** Returns the doors that the adapter declares for a verb, or else the table's cell. */
  DoorTable.Cell cell(HarnessId harness, SessionVerb verb) {
    requireNonNull(verb, "verb");
    Opened found = opened.get(harness);
    Optional<DoorTable.Cell> inTable =
        DoorTable.cell(harness, verb)
            .filter(cell -> found == null || !hadItsIdFirst(found.adapter()));
    DoorTable.Cell declared;
    try {
      if (found != null && !found.adapter().knownVerbs().contains(verb)) {
        return inTable
            .filter(cell -> cell.doors().isEmpty())
            .orElse(new DoorTable.Cell(List.of(), "Its adapter does not know this verb."));
      }
      declared =
          new DoorTable.Cell(
              found == null ? List.of() : List.copyOf(found.adapter().doors(verb)),
              "Its adapter declares none. Use " + harness + " itself.");
    } catch (RuntimeException | LinkageError e) {
      declared = new DoorTable.Cell(List.of(), AdapterFaults.describe(e));
    }
    return declared.doors().isEmpty() ? inTable.orElse(declared) : declared;
  }

  /** Returns the doors in the order to try them: at least one. */
  List<SessionDoor> requireDoors(HarnessId harness, SessionVerb verb) {
    checkKnown(harness);
    DoorTable.Cell cell = cell(harness, verb);
    if (cell.doors().isEmpty()) {
      throw SessionControlException.of(
          Reason.NO_DOOR, harness + " has no door for " + verb.wireName() + ". " + cell.refusal());
    }
    Optional<SessionDoor.Kind> preferred =
        Optional.ofNullable(opened.get(harness)).flatMap(found -> found.context().preferredDoor());
    return cell.doors().stream()
        .sorted(Comparator.comparing(door -> !preferred.equals(Optional.of(door.kind()))))
        .toList();
  }

  private void checkKnown(HarnessId harness) {
    if (!opened.containsKey(harness) && !BuiltIn.HARNESSES.contains(harness)) {
      Set<HarnessId> known = new TreeSet<>(BuiltIn.HARNESSES);
      known.addAll(opened.keySet());
      throw SessionControlException.of(
          Reason.UNKNOWN_HARNESS,
          "There is no harness '" + harness + "'. Known ones: " + known + ".");
    }
  }

  @Override
  public void close() {
    opened
        .values()
        .forEach(each -> Failures.logging("closing " + each.id(), each.harness()::close));
  }
}
