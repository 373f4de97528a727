package dev.sessioncontrol.all;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.fields;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionMutationOutcome;
import dev.sessioncontrol.SessionPage;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.spi.HarnessAdapter;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the arrows between the modules, and the rules of a good guest. */
class ArchitectureTest {
  private static final String ROOT = "dev.sessioncontrol";
  private static final List<String> API =
      List.of(ROOT, ROOT + ".spi", ROOT + ".internal", "java..", "org.jspecify..");
  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(ROOT);

  private static List<String> adapterPackages() {
    return ServiceLoader.load(HarnessAdapter.class).stream()
        .map(provider -> provider.type().getPackageName() + "..")
        .toList();
  }

  private static void assertUsesOnlyTheApiAnd(String own, String... others) {
    String[] allowed =
        Stream.of(API, List.of(own), List.of(others)).flatMap(List::stream).toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(own)
        .should()
        .onlyDependOnClassesThat()
        .resideInAnyPackage(allowed)
        .check(LIBRARY);
  }

  private static DescribedPredicate<JavaAccess<?>> matching(String pattern) {
    return DescribedPredicate.describe(
        pattern, access -> access.getTarget().getFullName().matches(pattern));
  }

  @Test
  void everyAdapterIsDiscovered() {
    try (SessionControl control = LocalSessionControl.builder().environment(Map.of()).build()) {
      assertThat(control.harnesses())
          .extracting(info -> info.id().value())
          .containsExactlyInAnyOrder(
              "codex",
              "opencode",
              "hermes",
              "openclaw",
              "orchestrator",
              "supercode",
              "claude-code",
              "gemini",
              "pi",
              "goose",
              "grok");
      assertThat(control.list(SessionQuery.builder().build()))
          .isEqualTo(SessionPage.builder().build());
    }
  }

  @Test
  void arrowsPointOneWay() {
    String[] libraries = {
      "com.fasterxml..",
      "okhttp3..",
      "okio..",
      "org.sqlite..",
      "com.github.luben..",
      ROOT + ".support.."
    };
    Stream.of(ROOT, ROOT + ".spi", ROOT + ".internal", ROOT + ".core..")
        .forEach(ArchitectureTest::assertUsesOnlyTheApiAnd);
    assertUsesOnlyTheApiAnd(ROOT + ".json..", "com.fasterxml..");
    assertUsesOnlyTheApiAnd(ROOT + ".testkit..", "org.junit..");
    assertUsesOnlyTheApiAnd(ROOT + ".support..", libraries);
    adapterPackages().forEach(adapter -> assertUsesOnlyTheApiAnd(adapter, libraries));
  }

  @Test
  void coreHasNoHttpAndNoSql() {
    noClasses()
        .that()
        .resideInAPackage(ROOT + ".core..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("java.sql..", "java.net.http..")
        .check(LIBRARY);
  }

  @Test
  void noAdapterDecidesSuccess() {
    noClasses()
        .that()
        .resideInAnyPackage(adapterPackages().toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .belongToAnyOf(SessionMutationOutcome.class)
        .check(LIBRARY);
  }

  @Test
  void onlyTheNativeStoreWritesFiles() {
    noClasses()
        .that()
        .resideInAnyPackage(adapterPackages().toArray(String[]::new))
        .and()
        .resideOutsideOfPackage(ROOT + ".nativestore..")
        .should()
        .accessTargetWhere(
            matching(
                ".*(Files\\.(write|delete|move|copy|create|set|newOutput|newBufferedWriter|newByteChannel)|FileChannel\\.open|FileTrees\\.|java\\.sql\\.).*"))
        .check(LIBRARY);
  }

  @Test
  void theLibraryIsAGoodGuest() {
    noClasses()
        .should()
        .accessTargetWhere(
            matching(
                ".*(System\\.(out|err|exit|setProperty|getProperty)|addShutdownHook|printStackTrace|DriverManager).*"))
        .check(LIBRARY);
    noClasses()
        .that()
        .areNotAssignableTo(LocalSessionControl.Builder.class)
        .should()
        .accessTargetWhere(matching(".*System\\.getenv.*"))
        .check(LIBRARY);
    fields().that().areStatic().should().beFinal().check(LIBRARY);
  }

  @Test
  void noOtherLibrarysTypeAndNoInternalOneIsInThePublicApi() {
    List<JavaClass> exposed =
        LIBRARY.stream()
            .filter(
                type ->
                    !type.getPackageName().contains("internal")
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(member -> member.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(member -> member.getAllInvolvedRawTypes().stream())
            .toList();

    assertThat(exposed)
        .isNotEmpty()
        .extracting(JavaClass::getPackageName)
        .noneMatch(name -> name.matches("(com\\.|ok|org\\.sqlite|java\\.sql).*|.*internal.*"));
  }

  @Test
  void everyPackageIsNullMarked() {
    assertThat(LIBRARY.stream().map(JavaClass::getPackage).distinct())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }
}
