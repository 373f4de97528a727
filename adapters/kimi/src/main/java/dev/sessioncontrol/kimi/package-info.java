/** The adapter for Kimi Code. */
@NullMarked
package dev.sessioncontrol.kimi;

import org.jspecify.annotations.NullMarked;
