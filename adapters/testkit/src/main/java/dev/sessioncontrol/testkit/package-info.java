/**
 * {@link dev.sessioncontrol.testkit.InMemoryHarness} for testing a program that uses the library,
 * and {@link dev.sessioncontrol.testkit.SessionControlContract} for testing an adapter.
 */
@NullMarked
package dev.sessioncontrol.testkit;

import org.jspecify.annotations.NullMarked;
