package dev.sessioncontrol.testkit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessAdapter;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.function.Executable;

/** Wraps the adapter under test, to see what it tells core and to act around its doors. */
final class SpyAdapter implements HarnessAdapter {
  /** Stands in for the opening of a door. */
  interface AroundDoor {
    Receipt open(Function<Deadline, Receipt> door, Deadline deadline) throws Exception;
  }

  static final AroundDoor PLAINLY = Function::apply;

  final Set<String> lockKeys = ConcurrentHashMap.newKeySet();
  volatile AroundDoor aroundDoor = PLAINLY;
  volatile List<String> testedVersions;

  /** Is run just before a conversation is next opened. */
  final AtomicReference<@Nullable Executable> onceWhenRead = new AtomicReference<>();

  private final HarnessAdapter real;
  private @Nullable HarnessContext context;
  private @Nullable Harness opened;

  SpyAdapter(HarnessAdapter real) {
    this.real = real;
    this.testedVersions = real.testedVersions();
  }

  /** Returns the settings that the fixture gave the control. */
  HarnessContext context() {
    return requireNonNull(context, "the fixture's control must use the adapter that it is given");
  }

  /** Returns the harness that the control uses. */
  Harness harness() {
    return requireNonNull(opened);
  }

  @Override
  public HarnessId id() {
    return real.id();
  }

  @Override
  public Set<SessionVerb> knownVerbs() {
    return real.knownVerbs();
  }

  @Override
  public List<SessionDoor> doors(SessionVerb verb) {
    return real.doors(verb);
  }

  @Override
  public List<String> testedVersions() {
    return testedVersions;
  }

  @Override
  public Set<SessionVerb> overlappingVerbs() {
    return real.overlappingVerbs();
  }

  @Override
  public Harness open(HarnessContext given) {
    context = given;
    Harness harness = real.open(given);
    opened = harness;
    return proxy(
        Harness.class,
        (proxy, method, arguments) -> {
          Executable meanwhile =
              method.getName().equals("openConversation") ? onceWhenRead.getAndSet(null) : null;
          if (meanwhile != null) {
            meanwhile.execute();
          }
          Object result = call(harness, method, arguments);
          return method.getName().startsWith("prepare")
              ? ((Optional<?>) requireNonNull(result)).map(attempt -> watched((Attempt) attempt))
              : result;
        });
  }

  private Attempt watched(Attempt attempt) {
    return proxy(
        Attempt.class,
        (proxy, method, arguments) -> {
          if (method.getName().equals("act")) {
            return aroundDoor.open(
                deadline -> attempt.act((Snapshot) arguments[0], deadline),
                (Deadline) arguments[1]);
          }
          Object result = call(attempt, method, arguments);
          if (method.getName().equals("lockKey")) {
            lockKeys.add(String.valueOf(result));
          }
          return result;
        });
  }

  /** A proxy also passes on the default methods that a later release adds to the interface. */
  private static <T> T proxy(Class<T> type, InvocationHandler handler) {
    return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
  }

  private static @Nullable Object call(Object target, Method method, Object[] arguments)
      throws Throwable {
    try {
      return method.invoke(target, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNullElse(e.getCause(), e);
    }
  }
}
