<?xml version="1.0" encoding="UTF-8"?>
<!--
  The growth factors that Jikes RVM uses by default for its generational collectors: a baseline to compare with.
  It shrinks an idle heap by up to 10% a step, and grows a busy one by up to 50%.
-->
<policy name="jikes" version="1">
  <heap strategy="matrix">
    <matrix live-ratios="    0%  10%  30%  60%  80% 100%">
      <row gc-share="0%">  0.90 0.90 0.95 1.00 1.00 1.00</row>
      <row gc-share="1%">  0.90 0.90 0.95 1.00 1.00 1.00</row>
      <row gc-share="2%">  0.95 0.95 1.00 1.00 1.00 1.00</row>
      <row gc-share="7%">  1.00 1.00 1.10 1.15 1.20 1.20</row>
      <row gc-share="15%"> 1.00 1.00 1.20 1.25 1.35 1.30</row>
      <row gc-share="40%"> 1.00 1.00 1.25 1.30 1.50 1.50</row>
      <row gc-share="100%">1.00 1.00 1.25 1.30 1.50 1.50</row>
    </matrix>
  </heap>
</policy>
