<utility_space>
  <objective index="0" name="party" type="objective">
    <issue index="1" name="venue" type="discrete">
      <item index="1" value="barn" evaluation="10"/>
      <item index="2" value="hotel" evaluation="4"/>
      <item index="3" value="riverboat" evaluation="7"/>
    </issue>
    <issue index="2" name="menu" type="discrete">
      <item index="1" value="buffet" evaluation="10"/>
      <item index="2" value="banquet" evaluation="3"/>
      <item index="3" value="barbecue" evaluation="8"/>
    </issue>
    <issue index="3" name="music" type="discrete">
      <item index="1" value="none" evaluation="10"/>
      <item index="2" value="DJ" evaluation="8"/>
      <item index="3" value="live band" evaluation="2"/>
    </issue>
    <issue index="4" name="fee" type="integer" lowerbound="40" upperbound="60">
      <evaluator ftype="linear" offset="0" slope="0.05"/>
    </issue>
    <weight index="1" value="0.15"/>
    <weight index="2" value="0.3"/>
    <weight index="3" value="0.1"/>
    <weight index="4" value="0.45"/>
  </objective>
  <reservation value="0.4"/>
</utility_space>
