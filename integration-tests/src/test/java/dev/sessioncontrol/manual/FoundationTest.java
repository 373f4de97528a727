package dev.sessioncontrol.manual;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static dev.sessioncontrol.manual.ArchitectureTest.LIBRARY_AND_CLI;
import static dev.sessioncontrol.manual.ArchitectureTest.adapterPackages;
import static dev.sessioncontrol.manual.ArchitectureTest.matching;
import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

/** Holds that each way of touching the machine, and each rule of an adapter, is written once. */
class FoundationTest {
  private static final String ROOT = "dev.sessioncontrol";
  private static final List<String> ADAPTERS = adapterPackages();

  private static final ArchRule ONLY_HOST_TOUCHES_THE_MACHINE =
      noClasses()
          .that()
          .resideOutsideOfPackage(ROOT + ".host..")
          .should()
          .accessTargetWhere(
              matching(
                  "java\\.lang\\.(ProcessBuilder.*|Runtime\\.exec.*|ProcessHandle\\.(of|allProcesses|current)\\(.*)"
                      + "|.*FileChannel\\.(tryLock|lock)\\(.*|.*\\.ATOMIC_MOVE|.*File\\.renameTo.*"));

  /** Breaks each part of that rule once. */
  static final class Trespasser {
    List<Object> trespass(FileChannel channel) throws IOException {
      return List.of(
          new ProcessBuilder(),
          ProcessHandle.of(1),
          channel.tryLock(),
          channel.lock(),
          StandardCopyOption.ATOMIC_MOVE);
    }
  }

  /** Names a class's module by its package, with one name for all the adapters. */
  private static String layerOf(JavaClass type) {
    return ADAPTERS.contains(ROOT + "." + moduleOf(type) + "..") ? "adapters" : moduleOf(type);
  }

  private static String moduleOf(JavaClass type) {
    String below = (type.getPackageName() + ".").substring(ROOT.length() + 1).split("\\.", -1)[0];
    return Set.of("", "spi", "internal").contains(below) ? "api" : below;
  }

  @Test
  void onlyTheHostModuleStartsProcessesLocksFilesOrMovesThemAtomically() {
    ONLY_HOST_TOUCHES_THE_MACHINE.check(LIBRARY_AND_CLI);

    assertThat(
            ONLY_HOST_TOUCHES_THE_MACHINE
                .evaluate(new ClassFileImporter().importClasses(Trespasser.class))
                .getFailureReport()
                .getDetails())
        .hasSize(5);
  }

  @Test
  void eachInternalPackageHasTheUsersThatAreNamedHere() {
    Map<String, Set<String>> users = new TreeMap<>();
    for (JavaClass type : LIBRARY_AND_CLI) {
      type.getDirectDependenciesFromSelf().stream()
          .map(dependency -> dependency.getTargetClass().getBaseComponentType())
          .filter(target -> target.getPackageName().matches(ROOT + ".*\\.internal(\\..*)?"))
          .filter(target -> !moduleOf(target).equals(moduleOf(type)))
          .forEach(
              target ->
                  users
                      .computeIfAbsent(layerOf(target), owner -> new TreeSet<>())
                      .add(layerOf(type)));
    }

    assertThat(users)
        .containsOnly(
            entry(
                "api",
                Set.of(
                    "host",
                    "core",
                    "support",
                    "opencodeclient",
                    "adapters",
                    "testkit",
                    "json",
                    "history",
                    "server",
                    "remote",
                    "supervisor",
                    "opencoderuns",
                    "cli")),
            entry(
                "host",
                Set.of(
                    "core",
                    "support",
                    "adapters",
                    "testkit",
                    "history",
                    "server",
                    "remote",
                    "supervisor",
                    "opencoderuns",
                    "cli")),
            entry("support", Set.of("opencodeclient", "adapters", "supervisor", "opencoderuns")),
            entry("opencodeclient", Set.of("adapters", "opencoderuns")),
            entry(
                "json",
                Set.of("history", "server", "remote", "supervisor", "opencoderuns", "cli")));
  }

  /** It may hand work to an executor of the caller's, and may make none. */
  @Test
  void theApiHasNoThread() {
    noClasses()
        .that(describe("are of the API", type -> moduleOf(type).equals("api")))
        .should()
        .accessTargetWhere(
            matching(
                ".*(Thread\\.(<init>|start)|Executors|Executor(Service|\\.<init>)|ThreadFactory|ForkJoin|Timer|Async\\(|\\.parallel).*"))
        .check(LIBRARY_AND_CLI);
  }

  @Test
  void everyAdapterIsBuiltOnTheSkeleton() {
    Map.of(Harness.class, AbstractHarness.class, Attempt.class, AbstractAttempt.class)
        .forEach(
            (part, skeleton) ->
                classes()
                    .that()
                    .resideInAnyPackage(ADAPTERS.toArray(String[]::new))
                    .and()
                    .areAssignableTo(part)
                    .should()
                    .beAssignableTo(skeleton)
                    .check(LIBRARY_AND_CLI));
  }

  /** Any other caller would be making up a harness for something that is none. */
  @Test
  void aHarnessIdIsOnlyMadeFromTextThatCameFromOutside() {
    assertThat(
            LIBRARY_AND_CLI
                .get(HarnessId.class)
                .getMethod("of", String.class)
                .getAccessesToSelf()
                .stream()
                .map(call -> call.getOriginOwner())
                .filter(caller -> !moduleOf(caller).equals("cli"))
                .map(JavaClass::getSimpleName))
        .containsOnly(
            "HarnessId",
            "SessionRef",
            "Editor",
            "ListCursor",
            "RequestJson",
            "ValueReader",
            "Binding",
            "SessionTable",
            "MpmMethods",
            // A problem must name a harness, also that of an adapter that failed before it said its
            // id.
            "Harnesses");
  }
}
